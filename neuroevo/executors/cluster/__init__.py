"""Jobs on Ray.

Ray's client can block for minutes, takes over signals, reads its settings on import, and ends its whole
process when the head is lost. So it lives in a process of its own, the bridge, which the driver can
always time out and end.
"""
