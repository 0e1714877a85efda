package v1alpha1

// The conditions of a VirtualCluster. Every response carries all six.
const (
	// ConditionSpecValid is True with Valid or ValidWithWarnings, and False
	// with InvalidSpec, InvalidInput, PolicyViolation or NameInUse.
	ConditionSpecValid = "SpecValid"

	// ConditionClusterReady is True with Available, and False with
	// Provisioning or Failed.
	ConditionClusterReady = "ClusterReady"

	// ConditionEndpointsReady is True with Available or Replacing, and False
	// with Pending, Stalled, Updating or Failed.
	ConditionEndpointsReady = "EndpointsReady"

	// ConditionKubeconfigReady is True with Available, and False with Pending,
	// InvalidSource or Expired.
	ConditionKubeconfigReady = "KubeconfigReady"

	// ConditionReconciling is True with Progressing from an edit until clients have
	// moved, and otherwise False with Healthy or Stalled.
	ConditionReconciling = "Reconciling"

	// ConditionStalled is True while someone must act, with the reason of the condition
	// that says why, or with Rejected. Otherwise it is False with Healthy or Progressing.
	ConditionStalled = "Stalled"
)

// The reasons of those conditions.
const (
	ReasonValid             = "Valid"
	ReasonValidWithWarnings = "ValidWithWarnings"
	ReasonInvalidSpec       = "InvalidSpec"
	ReasonInvalidInput      = "InvalidInput"
	ReasonPolicyViolation   = "PolicyViolation"
	ReasonNameInUse         = "NameInUse"

	ReasonAvailable     = "Available"
	ReasonProvisioning  = "Provisioning"
	ReasonFailed        = "Failed"
	ReasonReplacing     = "Replacing"
	ReasonPending       = "Pending"
	ReasonStalled       = "Stalled"
	ReasonUpdating      = "Updating"
	ReasonInvalidSource = "InvalidSource"
	ReasonExpired       = "Expired"

	ReasonHealthy     = "Healthy"
	ReasonProgressing = "Progressing"

	// ReasonRejected means that the API server refuses a composed object as invalid.
	ReasonRejected = "Rejected"

	// ReasonInternalError means that the function itself is at fault. Stalled is then
	// True, and the four conditions of the parts Unknown.
	ReasonInternalError = "InternalError"
)
