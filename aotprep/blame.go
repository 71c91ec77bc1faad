package aotprep

import (
	"context"
	"sort"

	"github.com/prepcheck/prepcheck/mir"
)

// Culprit is the rewrite with which an optimized module starts to fail.
type Culprit struct {
	Pass, Rule string
	// Text also says which instruction.
	Text string
}

// Blame bisects the rewrites that optimizing m makes, for the first after which
// fails holds. It finds none if fails holds without any, or not with all.
func (o Optimizer) Blame(ctx context.Context, m *mir.Module, fails func(optimized *mir.Module) bool) (Culprit, bool) {
	var made []Culprit
	upTo := func(limit int) bool {
		made = made[:0]
		o.Allow = func(r Rewrite) bool {
			if len(made) == limit {
				return false
			}
			made = append(made, Culprit{r.Pass, r.Rule, r.String()})
			return true
		}
		optimized, err := o.Optimize(ctx, m)
		return err != nil || fails(optimized)
	}
	if !upTo(-1) {
		return Culprit{}, false
	}
	all := append([]Culprit(nil), made...)
	needed := sort.Search(len(all), upTo)
	if needed == 0 {
		return Culprit{}, false
	}
	return all[needed-1], true
}
