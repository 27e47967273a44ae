# Evolve on Kubernetes, with KubeRay 1.6 or later. Build the Dockerfile beside this file, push it where
# your cluster can pull it, and put its name in both `image` lines. Then:
#
#     kubectl apply -f examples/cluster/rayjob.yaml
#     kubectl logs -f job/neuroevo
#
# To keep the run, delete only the job: `kubectl delete rayjob neuroevo`. `kubectl delete -f` takes both.

apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: neuroevo-runs
spec:
  accessModes: [ReadWriteOnce]  # only the head writes the run
  resources:
    requests: {storage: 10Gi}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: neuroevo
spec:
  # KubeRay pastes this into a shell's command line. The quotes carry it whole to the head.
  entrypoint: >-
    bash -c 'run=/runs/ace;
    if [ -e $run/run.json ] || [ -e $run/group.json ];
    then exec neuroevo resume $run --ray auto;
    else exec neuroevo evolve ace --out $run --ray auto;
    fi'
  backoffLimit: 5  # after a failure, such as a lost head, a new cluster resumes the run
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"  # as in requirements.txt
    authOptions:
      mode: token  # KubeRay makes a Secret for each cluster, and hands it to the pods and the submitter
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # matches would slow the driver, which every worker waits for
        object-store-memory: "200000000"  # batches are small
      template:
        spec:
          securityContext:
            runAsNonRoot: true
            fsGroup: 1000  # so that the image's user can write to the volume
          containers:
            - name: head
              image: neuroevo
              resources:
                requests: {cpu: "2", memory: 6Gi}
                limits: {cpu: "2", memory: 6Gi}
              volumeMounts:
                - {name: runs, mountPath: /runs}
          volumes:
            - name: runs
              persistentVolumeClaim: {claimName: neuroevo-runs}
    workerGroupSpecs:
      - groupName: workers
        replicas: 0  # the run asks for CPUs, and the autoscaler adds pods
        minReplicas: 0
        maxReplicas: 16
        rayStartParams:
          object-store-memory: "200000000"
        template:
          spec:
            securityContext:
              runAsNonRoot: true
            containers:
              - name: worker
                image: neuroevo
                resources:  # Ray takes the pod's number of CPUs from its limit
                  requests: {cpu: "8", memory: 8Gi}
                  limits: {cpu: "8", memory: 8Gi}
