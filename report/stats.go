package report

import (
	"fmt"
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
	// Searched counts the search's programs, and Kinds those of them with each kind of
	// rewrite, as the difference shows it. LastNewKind is the one that showed the last new kind.
	Searched    int            `json:"searched"`
	Kinds       map[string]int `json:"kinds,omitempty"`
	LastNewKind int            `json:"last_new_kind"`
}

// Size returns the size that the given share of programs, in percent, do not exceed.
func (s *Stats) Size(percentile int) int {
	programs := 0
	for _, count := range s.Sizes {
		programs += count
	}
	seen := 0
	for _, size := range slices.Sorted(maps.Keys(s.Sizes)) {
		seen += s.Sizes[size]
		if 100*seen >= percentile*programs {
			return size
		}
	}
	return 0
}

// searchRows says what the search has seen, and whether going on is likely to show more.
func (s *Stats) searchRows() [][]string {
	if s.Searched == 0 {
		return nil
	}
	outlook := "new ones still turn up"
	if 2*s.LastNewKind <= s.Searched {
		outlook = "none in the second half"
	}
	rows := [][]string{
		{"programs of the search", fmt.Sprint(s.Searched)},
		{"kinds of rewrite", fmt.Sprintf("%d, the last new one after %s; %s", len(s.Kinds), Count(s.LastNewKind, "program"), outlook)},
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Kinds)) {
		rows = append(rows, []string{"  " + kind, fmt.Sprint(s.Kinds[kind])})
	}
	return rows
}
