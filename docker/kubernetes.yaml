# Two replicas behind a Service. Put your registry in `image`, and your pages' origin in
# MAZED_CORS_ORIGIN. The file `keys` has "KEY" or "KEY read" on each line.
#     kubectl create secret generic mazed --from-file=keys \
#         --from-literal=store=postgresql://USER:PASSWORD@HOST/DB
#     kubectl apply -f docker/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mazed
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: mazed}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mazed}
    spec:
      terminationGracePeriodSeconds: 30 # longer than the drain delay plus the longest request
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: mazed
          image: mazed:2.0.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: MAZED_STORE
              valueFrom:
                secretKeyRef: {name: mazed, key: store}
            - {name: MAZED_API_KEY_FILE, value: /etc/mazed/keys}
            - {name: MAZED_CORS_ORIGIN, value: "https://app.example.com"}
          volumeMounts:
            - {name: keys, mountPath: /etc/mazed, readOnly: true}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          # mazed sizes its workers and its memory budget from the limits.
          resources:
            requests: {cpu: "1", memory: 1536Mi}
            limits: {cpu: "2", memory: 1536Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: keys
          secret:
            secretName: mazed
            items: [{key: keys, path: keys}]
---
apiVersion: v1
kind: Service
metadata:
  name: mazed
spec:
  selector: {app.kubernetes.io/name: mazed}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mazed
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mazed}
