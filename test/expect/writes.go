package expect

import (
	"fmt"
	"strconv"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// WriteOf returns the number of the write that left an object as it is. All objects of the stack
// are in one etcd, so these numbers tell which of two writes came first.
func WriteOf(object metav1.Object) uint64 {
	write, _ := strconv.ParseUint(object.GetResourceVersion(), 10, 64)
	return write
}

// FirstWrites records the first write at which each of some states was seen.
type FirstWrites[State comparable] struct {
	mu sync.Mutex
	at map[State]uint64
}

// Note records that an object is in a state.
func (f *FirstWrites[State]) Note(state State, object metav1.Object) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.at == nil {
		f.at = map[State]uint64{}
	}
	if f.at[state] == 0 {
		f.at[state] = WriteOf(object)
	}
}

// Wait returns the first write with a state, once that state has been seen.
func (f *FirstWrites[State]) Wait(t *testing.T, state State) (write uint64) {
	t.Helper()
	Eventually(t, func() error {
		f.mu.Lock()
		defer f.mu.Unlock()
		if write = f.at[state]; write == 0 {
			return fmt.Errorf("%v has not been seen", state)
		}
		return nil
	})
	return write
}

// WatchHealthy records when the XR was first Healthy at each generation, until the test ends.
func (v VirtualCluster) WatchHealthy() *FirstWrites[int64] {
	v.T.Helper()
	healthy := &FirstWrites[int64]{}
	stop, err := v.Stack.WatchXRs(v.T.Context(), v.Namespace, func(xr *stack.XR) {
		if xr.Name == v.Name && xr.Healthy() == nil {
			healthy.Note(xr.Generation, xr)
		}
	})
	NoError(v.T, err)
	v.T.Cleanup(func() { NoError(v.T, stop()) })
	return healthy
}
