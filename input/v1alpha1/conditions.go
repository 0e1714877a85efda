package v1alpha1

// The conditions of a VirtualCluster. Every response carries all four.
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

	// ReasonInternalError comes with status Unknown on all four conditions,
	// when the function itself is at fault.
	ReasonInternalError = "InternalError"
)
