package v1alpha1

// The conditions of a VirtualCluster. Every response carries all six.
const (
	// ConditionSpecValid is True while the function accepts the VirtualCluster. While it is
	// False, Crossplane changes nothing.
	ConditionSpecValid = "SpecValid"

	// ConditionClusterReady is True while enough servers are ready for the API to work.
	ConditionClusterReady = "ClusterReady"

	// ConditionEndpointsReady is True while every endpoint serves clients.
	ConditionEndpointsReady = "EndpointsReady"

	// ConditionKubeconfigReady is True while the Secret holds a kubeconfig that works.
	ConditionKubeconfigReady = "KubeconfigReady"

	// ConditionReconciling is True while something is on its way, and nobody needs to act.
	ConditionReconciling = "Reconciling"

	// ConditionStalled is True while someone must act. Its reason is then ReasonRejected,
	// ReasonServersNotReady, or the reason of the condition that says why.
	ConditionStalled = "Stalled"
)

// The reasons of SpecValid.
const (
	// ReasonValid is True: the VirtualCluster is accepted.
	ReasonValid = "Valid"

	// ReasonValidWithWarnings is True: the VirtualCluster is accepted, but has a setting that is likely to do harm.
	ReasonValidWithWarnings = "ValidWithWarnings"

	// ReasonInvalidSpec is False: the VirtualCluster has a wrong field.
	ReasonInvalidSpec = "InvalidSpec"

	// ReasonInvalidInput is False: the Composition's Input has a wrong field.
	ReasonInvalidInput = "InvalidInput"

	// ReasonPolicyViolation is False: the platform's policy does not allow the VirtualCluster.
	ReasonPolicyViolation = "PolicyViolation"

	// ReasonNameInUse is False: an object has a name that the VirtualCluster needs, and cannot be taken over.
	ReasonNameInUse = "NameInUse"
)

// The reasons of ClusterReady.
const (
	// ReasonAvailable is True: every server is ready and up to date, and k3k agrees. On
	// EndpointsReady and KubeconfigReady too, it means that all is as the VirtualCluster asks.
	ReasonAvailable = "Available"

	// ReasonProvisioning is False: the servers have never been ready, or k3k has yet to see that they are.
	ReasonProvisioning = "Provisioning"

	// ReasonRestarting means that the servers are being replaced after an edit, or that k3k has
	// yet to start on the edit. It is True while a majority of the servers is ready.
	ReasonRestarting = "Restarting"

	// ReasonDegraded is True: a majority of the servers is ready, but not all.
	ReasonDegraded = "Degraded"

	// ReasonUnavailable is False: the servers have been ready, and now lack a majority.
	ReasonUnavailable = "Unavailable"

	// ReasonFailed is False: k3k reports an error, or refuses the Cluster. On EndpointsReady,
	// it means that a load balancer's controller reports an error.
	ReasonFailed = "Failed"
)

// The reasons of EndpointsReady, beside ReasonAvailable and ReasonFailed.
const (
	// ReasonReplacing is True: clients keep an old target until the new target is ready for them.
	ReasonReplacing = "Replacing"

	// ReasonPending is False: an endpoint cannot serve yet. On KubeconfigReady, it means
	// that the Secret does not exist yet, or does not lead to the primary endpoint.
	ReasonPending = "Pending"

	// ReasonUpdating is False: an endpoint still works, but its object lacks the latest settings.
	ReasonUpdating = "Updating"

	// ReasonStalled is False: an endpoint has waited for 5 minutes, or needs the servers to
	// restart. Reconciling has this reason whenever Stalled is True.
	ReasonStalled = "Stalled"
)

// The reasons of KubeconfigReady, beside ReasonAvailable and ReasonPending.
const (
	// ReasonInvalidSource is False: there are no credentials, because k3k's Secret cannot be read.
	ReasonInvalidSource = "InvalidSource"

	// ReasonExpired is False: the client certificate was not renewed in time.
	ReasonExpired = "Expired"
)

// The reasons of Reconciling and Stalled.
const (
	// ReasonHealthy is False on both: the servers, the endpoints and the kubeconfig are as the VirtualCluster asks.
	ReasonHealthy = "Healthy"

	// ReasonProgressing is True on Reconciling and False on Stalled: something is on its way.
	ReasonProgressing = "Progressing"

	// ReasonServersNotReady is True on Stalled: ClusterReady is not Available, and the servers
	// have made no progress for 10 minutes.
	ReasonServersNotReady = "ServersNotReady"

	// ReasonRejected is True on Stalled: the API server refuses a composed object as invalid.
	ReasonRejected = "Rejected"

	// ReasonInternalError is True on Stalled: the function itself is at fault. The four
	// conditions of the parts are then Unknown.
	ReasonInternalError = "InternalError"
)
