package stack

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Patience bounds every wait. It is generous, since it only ends a failing one.
const Patience = 3 * time.Minute

// Eventually calls try until it succeeds, and otherwise returns its last error.
func Eventually(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(Patience)
	for {
		err := try()
		if err == nil || ctx.Err() != nil {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up after %s: %w", Patience, err)
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// Fetch returns the body of a URL that answers 200 OK.
func Fetch(ctx context.Context, c *http.Client, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	rsp, err := c.Do(req)
	if err != nil {
		return nil, err
	}
	defer rsp.Body.Close() //nolint:errcheck // It is only read.
	if rsp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, rsp.Status)
	}
	return io.ReadAll(rsp.Body)
}

func waitForURL(ctx context.Context, c *http.Client, url string) error {
	return Eventually(ctx, func() error {
		_, err := Fetch(ctx, c, url)
		return err
	})
}
