package stack

import (
	"context"
	"errors"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// WatchXRs calls see with each of a namespace's XRs, and then with every write to
// one, since polling would miss a state that passes. The returned function stops it.
func (s *Stack) WatchXRs(ctx context.Context, namespace string, see func(*XR)) (func() error, error) {
	ctx, cancel := context.WithCancel(ctx)
	events, err := s.watchXRs(ctx, namespace)
	if err != nil {
		cancel()
		return nil, err
	}
	done := make(chan error, 1)
	go func() {
		var err error
		for err == nil {
			// The API server ends a watch when the CRD changes. A new one starts with the present state.
			if err = forEachXR(events, see); err == nil {
				events, err = s.watchXRs(ctx, namespace)
			}
		}
		done <- err
	}()
	return sync.OnceValue(func() error {
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			return err
		}
		return nil
	}), nil
}

func (s *Stack) watchXRs(ctx context.Context, namespace string) (watch.Interface, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(XRKind)
	return s.Client.Watch(ctx, &list, client.InNamespace(namespace))
}

func forEachXR(events watch.Interface, see func(*XR)) error {
	defer events.Stop()
	for event := range events.ResultChan() {
		object, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type == watch.Error {
			break
		}
		xr, err := ToXR(object)
		if err != nil {
			return err
		}
		see(xr)
	}
	return nil
}
