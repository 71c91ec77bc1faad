package fuzz

import (
	"maps"
	"slices"
	"sync"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Stats describes a campaign's programs.
type Stats struct {
	// Sizes and LoopDepths count the programs of each number of instructions, and of each deepest nest.
	Sizes      map[int]int `json:"-"`
	LoopDepths map[int]int `json:"loop_depths"`
	// Instructions counts those of all programs, and Executed those of them that ran.
	Instructions int `json:"instructions"`
	Executed     int `json:"executed"`
	// Trapped counts the programs that end in a trap, and Changed those that the optimizer changed.
	Trapped int `json:"trapped"`
	Changed int `json:"changed"`
	// Rewrites counts how often each of the built-in optimizer's rewrites fired; for
	// any other optimizer, the calls of each helper that it wrote.
	Rewrites map[string]int `json:"rewrites"`

	mutex    sync.Mutex
	counting bool
}

// NewStats returns empty statistics, and the optimizer that a campaign must use to fill them.
func NewStats(optimizer check.Optimizer) (*Stats, check.Optimizer) {
	s := &Stats{Sizes: map[int]int{}, LoopDepths: map[int]int{}, Rewrites: map[string]int{}}
	builtIn, ok := optimizer.(aotprep.Optimizer)
	if !ok {
		return s, optimizer
	}
	s.counting, builtIn.Allow = true, func(r aotprep.Rewrite) bool {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.Rewrites[r.Pass+": "+r.Rule]++
		return true
	}
	return s, builtIn
}

func (s *Stats) add(r *check.Result) {
	depth := 0
	for _, f := range r.Before.Functions {
		depth = max(depth, mir.NewFlow(f).Loops().MaxDepth())
	}
	size := r.Before.Size()
	s.Sizes[size]++
	s.LoopDepths[depth]++
	s.Instructions += size
	s.Executed += r.BeforeProfile.Executed()
	if r.Expected.End == outcome.Trapped {
		s.Trapped++
	}
	if r.After == nil || r.After.Text() == r.Before.Text() {
		return
	}
	s.Changed++
	if s.counting {
		return
	}
	for _, f := range r.After.Functions {
		for _, in := range f.Instrs() {
			if in.Op == mir.OpCall && mir.HelperNamed(in.Name) != nil {
				s.Rewrites[in.Name]++
			}
		}
	}
}

// Size returns the size that the given share of programs, in percent, do not exceed.
func (s *Stats) Size(percentile int) int {
	programs := 0
	for _, count := range s.Sizes {
		programs += count
	}
	seen := 0
	for _, size := range slices.Sorted(maps.Keys(s.Sizes)) {
		if seen += s.Sizes[size]; 100*seen >= percentile*programs {
			return size
		}
	}
	return 0
}
