package report

import (
	"maps"
	"slices"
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
