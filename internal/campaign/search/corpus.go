package search

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/shrink"
)

// keptPool is what a search leaves to the next. It holds none of the optimizer's
// answers, as that may change: the next search starts by sending these programs.
type keptPool struct {
	Programs []keptProgram `json:"programs"`
	// Seeds has a hash of each of the user's programs that has been cut down, with the kinds of rewrite that it showed.
	Seeds []uint64 `json:"seeds"`
}

type keptProgram struct {
	Text string        `json:"text"`
	Tree *tree.Program `json:"tree,omitzero"`
}

// These bound the programs that are kept between runs, and the failing ones among them.
const mostKept, mostFailed = 500, 50

// Load queues the programs of a pool that Save wrote, if there is such a file.
func (s *Search) Load(ctx context.Context, path string) error {
	kept, err := readFile[keptPool](path)
	if err != nil {
		return err
	}
	for i, program := range kept.Programs {
		c, err := program.candidate()
		if err != nil {
			return fmt.Errorf("%s: program %d: %w", path, i+1, err)
		}
		s.enqueue(ctx, c)
		s.loaded = append(s.loaded, c)
	}
	for _, seed := range kept.Seeds {
		s.seeds[seed] = true
	}
	return nil
}

// candidate takes the tree only if it still lowers to the text.
func (k keptProgram) candidate() (*Candidate, error) {
	m, err := mir.ParseText(k.Text)
	if err == nil {
		err = mir.Validate(m)
	}
	if err != nil {
		return nil, err
	}
	if k.Tree != nil && k.Tree.IsWellFormed() {
		lowered := k.Tree.Lower()
		if lowered.Module.Text() == k.Text {
			return &Candidate{Module: lowered.Module, tree: lowered}, nil
		}
	}
	return &Candidate{Module: m}, nil
}

func (s *Search) enqueue(ctx context.Context, c *Candidate) {
	p := s.newProposer(ctx, nil)
	if p.isFit(c.Module, p.run(c.Module)) {
		s.queue = append(s.queue, c)
	}
}

// Save writes the programs that failed, so that they fail the next run too; those that were queued and not yet sent; and the pool.
// What room is left goes to those that were loaded, which a run with another optimizer may have had no use for.
func (s *Search) Save(path string) error {
	s.EndEpoch()
	candidates := slices.Concat(s.failed, s.queue)
	most := max(mostKept, len(candidates))
	for _, e := range s.pool.entries() {
		candidates = append(candidates, &Candidate{Module: e.before, tree: e.tree})
	}
	kept, isKept := keptPool{Seeds: slices.Sorted(maps.Keys(s.seeds))}, map[uint64]bool{}
	for _, c := range append(candidates, s.loaded...) {
		if len(kept.Programs) == most || isKept[fingerprint(c.Module)] {
			continue
		}
		isKept[fingerprint(c.Module)] = true
		program := keptProgram{Text: c.Module.Text()}
		if c.tree != nil {
			program.Tree = c.tree.Program
		}
		kept.Programs = append(kept.Programs, program)
	}
	return writeFile(path, kept)
}

const (
	// A user's program is cut down for so many new kinds of rewrite, each with so many calls of the optimizer.
	partsPerSeed, callsPerPart = 4, 120
	// partSize is where cutting stops if the part makes a tree, so that something of the rewrite's surroundings is left.
	partSize = 40
)

// Sow queues the parts of a user's program that the optimizer changes, or gets wrong.
// An error means that the optimizer could not be asked.
func (s *Search) Sow(ctx context.Context, m *mir.Module, checker *check.Checker) error {
	r, err := checker.One(ctx, m)
	if err != nil {
		return err
	}
	kinds := kindsOf(r)
	if slices.Contains(kinds, failure) {
		// It is queued whether or not it is fit to vary, but only if the optimizer has to take it.
		if s.Generator.Profile().Takes(ctx, m, checker.Setup()) {
			s.queue = slices.Insert(s.queue, 0, &Candidate{Module: s.cut(ctx, m, failure, checker)})
			s.FailingSeeds++
		}
		return context.Cause(ctx)
	}
	seed := change.Mix(fingerprint(m), change.Hash(strings.Join(kinds, ",")))
	if s.seeds[seed] {
		return nil
	}
	parts := 0
	for _, kind := range kinds {
		if s.seededKinds[kind] || parts == partsPerSeed {
			continue
		}
		queued := len(s.queue)
		s.enqueuePart(ctx, s.cut(ctx, m, kind, checker))
		s.seededKinds[kind], parts = len(s.queue) > queued, parts+1
	}
	if ctx.Err() == nil {
		s.seeds[seed] = true
	}
	return context.Cause(ctx)
}

// enqueuePart queues a program as a tree if it can, as that has more mutators.
func (s *Search) enqueuePart(ctx context.Context, m *mir.Module) {
	s.enqueue(ctx, &Candidate{Module: m})
	lowered := raised(ctx, m)
	if lowered != nil {
		s.enqueue(ctx, &Candidate{Module: lowered.Module, tree: lowered})
	}
}

// failure stands for the kinds of rewrite of a program that the optimizer gets wrong.
const failure = "fails"

// kindsOf lists the kinds of rewrite whose code ran.
func kindsOf(r *check.Result) (kinds []string) {
	switch {
	case len(r.Findings) > 0:
		return []string{failure}
	case !r.Changed:
		return nil
	}
	for _, rewrite := range change.Causes(change.Rewrites(change.Match(r.Before, r.After))) {
		near := rewrite.Near()
		ran := near != nil && r.BeforeProfile.Functions[rewrite.Pair.Before.Position].At(near.Node, near.Index).Runs > 0
		if ran && !slices.Contains(kinds, rewrite.Kind()) {
			kinds = append(kinds, rewrite.Kind())
		}
	}
	return kinds
}

// cut shrinks a program for as long as it shows a kind of rewrite.
func (s *Search) cut(ctx context.Context, m *mir.Module, kind string, checker *check.Checker) *mir.Module {
	cutting, stop := context.WithCancel(ctx)
	defer stop()
	p, calls := s.newProposer(ctx, nil), 0
	stopIfSmall := func(best *mir.Module) {
		if best.Size() <= partSize && p.isFit(best, p.run(best)) && raised(ctx, best) != nil {
			stop()
		}
	}
	stopIfSmall(m)
	if cutting.Err() != nil {
		return m
	}
	shows := func(_ context.Context, smaller *mir.Module) bool {
		calls++
		if calls > callsPerPart {
			stop()
			return false
		}
		r, err := checker.One(ctx, smaller)
		return err == nil && slices.Contains(kindsOf(r), kind)
	}
	return shrink.Shrink(cutting, m, shows, shrink.Options{Setup: checker.Setup(), Profile: p.profile, Progress: stopIfSmall})
}
