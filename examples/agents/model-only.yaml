environment:
  id: docker
  params:
    setup:
      image: python:3.13-slim
    network_policy: public
    run_network_policy:
      network_mode: allowlist
      allowed_hosts: ["${MODEL_HOST}"]
    verifier_network_policy: no-network
