# One gojstatd on each node, for the JVMs of all its pods. Build the image from the Dockerfile here, and name it below.
#
#   ./make-certificate.sh ca server node gojstatd
#   kubectl apply -f daemonset.yaml
#   kubectl -n gojstatd create secret generic gojstatd-tls --from-file=node
#
# gRPC stays on the pod's loopback, where port-forward reaches it:
#
#   kubectl -n gojstatd port-forward POD 7190 &
#   GOVM_TLS_NAME=gojstatd gojtop localhost:7190
apiVersion: v1
kind: Namespace
metadata:
  name: gojstatd
  labels:
    pod-security.kubernetes.io/enforce: privileged # for hostPID
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gojstatd
  namespace: gojstatd
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: gojstatd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gojstatd
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7191"
    spec:
      hostPID: true
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: gojstatd
          image: gojstatd
          imagePullPolicy: IfNotPresent
          args: ["-tls", "/etc/gojstatd", "-metrics", "0.0.0.0:7191"]
          ports:
            - name: metrics
              containerPort: 7191
          readinessProbe:
            httpGet:
              path: /
              port: metrics
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
            limits:
              memory: 512Mi
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              add: [SYS_PTRACE, DAC_READ_SEARCH, SETUID, SETGID, KILL]
            seccompProfile:
              type: RuntimeDefault
            appArmorProfile:
              type: Unconfined # the default profile hides the processes that run under another
          volumeMounts:
            - name: tls
              mountPath: /etc/gojstatd
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: gojstatd-tls
            defaultMode: 0400
