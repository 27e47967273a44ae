# One image for a cluster's head and its workers. Build it from the repository's root:
#
#     docker build -f examples/cluster/Dockerfile -t neuroevo .

FROM python:3.11-slim

# KubeRay's health probes call wget, unless the operator is new enough to ask over HTTP itself.
RUN apt-get update \
    && apt-get install -y --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/*

COPY . /opt/neuroevo
WORKDIR /opt/neuroevo
RUN pip install --no-cache-dir -r requirements.txt -c requirements-dev.txt ".[jobs]"

# By number, so that Kubernetes can tell that it is not root.
RUN useradd --create-home --uid 1000 neuroevo
USER 1000
WORKDIR /home/neuroevo

ENV HOME=/home/neuroevo RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=off
# Without this file, a head asks the cloud metadata addresses which provider it is on.
RUN echo '{}' > ray_bootstrap_config.yaml

CMD ["neuroevo", "--help"]
