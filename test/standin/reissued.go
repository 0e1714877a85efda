package standin

// AdminKubeconfigs returns a new cluster's admin kubeconfig, and the one that
// k3k would write at its next reconcile.
func AdminKubeconfigs() (first, reissued []byte, err error) {
	const server = "https://10.96.0.9"
	cas, err := newAuthorities()
	if err != nil {
		return nil, nil, err
	}
	if first, err = cas.adminKubeconfig(server); err != nil {
		return nil, nil, err
	}
	reissued, err = cas.adminKubeconfig(server)
	return first, reissued, err
}
