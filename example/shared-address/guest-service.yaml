# Apply this in the guest. k3k copies it to the host, where MetalLB lets Services
# share an address if they have the same key and different ports.
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    metallb.io/allow-shared-ip: testing-test-cluster
    metallb.io/loadBalancerIPs: 203.0.113.7 # From the VirtualCluster's status.
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/blue
  selector:
    app: web
  ports:
  - port: 8080
