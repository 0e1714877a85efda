package standin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// mountSecrets writes a pod's secretMounts below a folder. It fails while a Secret is missing.
func mountSecrets(ctx context.Context, c client.Client, pod *corev1.Pod, root string) error {
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		if i < 0 || pod.Spec.Volumes[i].Projected == nil || pod.Spec.Volumes[i].Projected.Sources[0].Secret == nil {
			continue
		}
		var secret corev1.Secret
		key := client.ObjectKey{Namespace: pod.Namespace, Name: pod.Spec.Volumes[i].Projected.Sources[0].Secret.Name}
		if err := c.Get(ctx, key, &secret); err != nil {
			return err
		}
		if err := writeVolume(filepath.Join(root, mount.MountPath), secret.Data); err != nil {
			return err
		}
	}
	return os.MkdirAll(root, 0o700)
}

// refreshSecrets keeps a pod's volumes current until ctx ends. A deleted Secret leaves its files, as with a real
// kubelet.
func refreshSecrets(ctx context.Context, c client.Client, pod *corev1.Pod, root string) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		_ = mountSecrets(ctx, c, pod, root)
	}
}

// writeVolume changes all files at once, as the kubelet does: each file is a link through ..data, which is swapped.
func writeVolume(dir string, files map[string][]byte) error {
	current, next := filepath.Join(dir, "..data"), filepath.Join(dir, "..data_tmp")
	previous, _ := os.Readlink(current)
	version := fmt.Sprintf("..%x", sha256.Sum256(fmt.Append(nil, files)))
	if version == previous {
		return nil
	}
	errs := []error{os.MkdirAll(filepath.Join(dir, version), 0o700)}
	for name, content := range files {
		errs = append(errs, os.WriteFile(filepath.Join(dir, version, name), content, 0o600))
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); !errors.Is(err, fs.ErrExist) {
			errs = append(errs, err)
		}
	}
	errs = append(errs, os.Symlink(version, next), os.Rename(next, current))
	if previous != "" {
		errs = append(errs, os.RemoveAll(filepath.Join(dir, previous)))
	}
	return errors.Join(errs...)
}
