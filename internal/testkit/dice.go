package testkit

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Dice make the choices of a property test.
type Dice struct{ *rand.Rand }

// ForSeeds runs a check with each of n seeds, and names the first seed that fails.
func ForSeeds(t *testing.T, n uint64, check func(d Dice)) {
	t.Helper()
	t.Parallel()
	for seed := range n {
		if check(Dice{rand.New(rand.NewPCG(seed, 0))}); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

// Pick returns one of some options.
func (d Dice) Pick(options ...string) string {
	return options[d.IntN(len(options))]
}

// Some returns each of some fields one time in a few, with one of its values.
func (d Dice) Some(oneIn int, fields ...[]string) string {
	var chosen []string
	for _, field := range fields {
		if d.IntN(oneIn) == 0 {
			chosen = append(chosen, field[0]+": "+d.Pick(field[1:]...)+", ")
		}
	}
	return strings.Join(chosen, "")
}
