// Package input holds the function's API versions.
package input

// `make generate` puts controller-gen on the path and runs these.

//go:generate controller-gen object paths=./v1alpha1
//go:generate sh -c "controller-gen crd paths=./v1alpha1 output:stdout | go run ../hack/generate .."
