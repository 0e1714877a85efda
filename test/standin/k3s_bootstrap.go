package standin

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net"
	"net/http"
	"strconv"
	"time"

	"k8s.io/client-go/util/keyutil"
)

const bootstrapPath = "/v1-k3s/server-bootstrap"

// A bootstrap is the files that k3s hands to a server that joins, by name.
type bootstrap map[string]bootstrapFile

type bootstrapFile struct{ Content []byte }

// cannedAnswers are what k3k's real controller needs to hear from the Kubernetes API before it calls a cluster ready.
var cannedAnswers = map[string]string{
	"GET /api": `{"kind": "APIVersions", "versions": []}`,
	"GET /apis": `{"kind": "APIGroupList", "groups": [
		{"name": "storage.k8s.io", "versions": [{"groupVersion": "storage.k8s.io/v1", "version": "v1"}]}]}`,
	"GET /apis/storage.k8s.io/v1": `{"kind": "APIResourceList", "groupVersion": "storage.k8s.io/v1", "resources": [
		{"name": "storageclasses", "singularName": "storageclass", "kind": "StorageClass"}]}`,
	"GET /apis/storage.k8s.io/v1/storageclasses":    `{"kind": "StorageClassList", "apiVersion": "storage.k8s.io/v1"}`,
	"DELETE /apis/storage.k8s.io/v1/storageclasses": `{"kind": "Status", "apiVersion": "v1", "status": "Success"}`,
}

// answerK3k adds the routes of k3s itself that k3k's controller calls. They check no token.
func (s *k3s) answerK3k(routes *http.ServeMux) {
	routes.HandleFunc("GET /v1-k3s/config", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, json.RawMessage(`{"ClusterInit": true}`))
	})
	routes.HandleFunc("GET "+bootstrapPath, func(w http.ResponseWriter, _ *http.Request) {
		files, err := s.authorities.bootstrap()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		writeJSON(w, files)
	})
	// k3k holds a deleted pod until etcd lists no member for it.
	routes.HandleFunc("POST /etcdserverpb.Cluster/MemberList", func(w http.ResponseWriter, _ *http.Request) {
		const emptyGRPCMessage = "\x00\x00\x00\x00\x00"
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		_, _ = w.Write([]byte(emptyGRPCMessage))
	})
}

func (a *authorities) bootstrap() (bootstrap, error) {
	files := bootstrap{}
	// k3s has a third authority for etcd. Here etcd has the API's certificate.
	cas := map[string]*tls.Certificate{"ServerCA": a.serverCA, "ClientCA": a.clientCA, "ETCDServerCA": a.serverCA}
	for name, ca := range cas {
		key, err := keyutil.MarshalPrivateKeyToPEM(ca.PrivateKey)
		if err != nil {
			return nil, err
		}
		files[name], files[name+"Key"] = bootstrapFile{encode(ca)}, bootstrapFile{key}
	}
	return files, nil
}

// fetchAuthorities asks the server on a pod's address for its authorities.
func fetchAuthorities(ctx context.Context, address string) (*authorities, error) {
	url := "https://" + net.JoinHostPort(address, strconv.Itoa(apiServerPort)) + bootstrapPath
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	// There is nothing to check the server against until it has answered.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	rsp, err := (&http.Client{Transport: transport, Timeout: time.Minute}).Do(req)
	if err != nil {
		return nil, err
	}
	defer rsp.Body.Close() //nolint:errcheck // It is only read.
	var files bootstrap
	if err := json.NewDecoder(rsp.Body).Decode(&files); err != nil {
		return nil, err
	}
	serverCA, err := tls.X509KeyPair(files["ServerCA"].Content, files["ServerCAKey"].Content)
	if err != nil {
		return nil, err
	}
	clientCA, err := tls.X509KeyPair(files["ClientCA"].Content, files["ClientCAKey"].Content)
	return &authorities{serverCA: &serverCA, clientCA: &clientCA}, err
}
