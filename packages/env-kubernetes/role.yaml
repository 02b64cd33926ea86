# Every right that Paddock needs. All of them are within one namespace:
#   kubectl apply --namespace paddock --filename role.yaml
#   kubectl create rolebinding paddock --namespace paddock --role paddock --user <name>
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: paddock
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, delete]
  # A WebSocket needs get, and since Kubernetes 1.35 create too.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # To quote an ENTRYPOINT that fails.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # To change limits between phases, and to add the gateway to a pod that has started without one.
  - apiGroups: [""]
    resources: [pods/resize, pods/ephemeralcontainers]
    verbs: [patch]
