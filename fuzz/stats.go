package fuzz

import (
	"slices"
	"sync"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/report"
)

// collector fills in a campaign's statistics.
type collector struct {
	*report.Stats
	mutex    sync.Mutex
	counting bool // a tool tells its rewrites
}

// newCollector also returns the subject that the campaign must use.
func newCollector(stats *report.Stats, subject check.Subject) (*collector, check.Subject) {
	*stats = report.Stats{Sizes: map[int]int{}, LoopDepths: map[int]int{}, Rewrites: map[string]int{}}
	s := &collector{Stats: stats}
	subject = slices.Clone(subject)
	for i, tool := range subject {
		watched := tool.Traits().Watched
		if watched != nil {
			subject[i], s.counting = watched(s.countRewrite), true
		}
	}
	return s, subject
}

func (s *collector) countRewrite(rewrite string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.Rewrites[rewrite]++
}

func (s *collector) add(r *check.Result) {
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
	if !r.Changed {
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
