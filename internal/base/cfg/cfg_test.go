package cfg

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// reaches reports whether a path of at least one edge leads from one node to another without entering avoid.
func reaches(succs [][]int, from, to, avoid int) bool {
	seen := make([]bool, len(succs))
	for work := slices.Clone(succs[from]); len(work) > 0; work = work[1:] {
		node := work[0]
		if !seen[node] && node != avoid {
			seen[node], work = true, append(work, succs[node]...)
		}
	}
	return seen[to]
}

func TestAgainstTheDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		succs := make([][]int, 1+random.IntN(12))
		for node := range succs {
			for range random.IntN(3) + random.IntN(2) {
				succs[node] = append(succs[node], random.IntN(len(succs)))
			}
		}
		g := New(succs)
		loops := g.Loops()
		for b := range succs {
			reachable := b == 0 || reaches(succs, 0, b, -1)
			if g.Reachable(b) != reachable {
				t.Fatalf("%v: Reachable(%d) = %v", succs, b, !reachable)
			}
			onCycle := reachable && reaches(succs, b, b, -1)
			if onCycle != (loops.Depth(b) > 0) {
				t.Fatalf("%v: node %d has the depth %d", succs, b, loops.Depth(b))
			}
			for a := range succs {
				want := reachable && (a == b || a == 0 || b != 0 && !reaches(succs, 0, b, a))
				if g.Dominates(a, b) != want {
					t.Fatalf("%v: Dominates(%d, %d) = %v", succs, a, b, !want)
				}
			}
			for _, loop := range loops.Loops {
				if !loop.Irreducible && loops.Contains(loop, b) && !g.Dominates(loop.Header, b) {
					t.Fatalf("%v: the loop at %d has a second entry, but is not irreducible", succs, loop.Header)
				}
			}
		}
	}
}

func TestDeepNest(t *testing.T) {
	const depth = 50_000
	succs := make([][]int, 2*depth+1)
	for i := range depth {
		succs[i] = []int{i + 1}
		succs[2*depth-1-i] = []int{i, 2*depth - i}
	}
	got := New(succs).Loops().MaxDepth()
	if got != depth {
		t.Errorf("depth %d, want %d", got, depth)
	}
}
