// Package source is the search for a compiler. It writes the search's trees as
// Hakorune source, keeps those that the compiler lowers or rewrites in a new way,
// and varies them near that place.
//
// It moves in epochs. Within one it does not change, so its proposals can be made in any order, or at once.
package source

import (
	"context"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/program/pick"
	"github.com/prepcheck/prepcheck/internal/program/profile"
	syntax "github.com/prepcheck/prepcheck/internal/program/tree"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

const (
	largest       = 90 // instructions of a tree's module
	leastCoverage = 70 // the share of those that must run, in percent
	// mutantShare is that of the proposals, in percent, that vary a program of the pool.
	mutantShare = 60
	// wholeShare is that of the new programs which are all in main, where a compiler knows the inputs and their types.
	wholeShare = 35
	// A proposal keeps to one form or one parent for a round, or those whose drafts are most often fit would crowd out the rest.
	mostRounds, draftsInRound = 6, 40
	mostParents               = 16 // for each kind of rewrite
)

var setup = outcome.Setup{Limits: outcome.Limits{Steps: 1000, Memory: 1 << 20, Output: 1 << 16}}

// Search is the state of one search.
type Search struct {
	options gen.Options
	// parents holds the latest programs that showed something new of each kind of rewrite, and kinds lists its keys.
	parents map[string][]*tree.Program
	kinds   []string
	seen    map[kindCase]bool
	learnt  []parent // in this epoch

	// Kinds counts the programs with each kind of rewrite. LastNew is the number of programs up to the last new kind.
	Kinds             map[string]int
	Programs, LastNew int
}

type kindCase struct {
	kind string
	operation
}

type parent struct {
	*tree.Program
	kind string
}

// Candidate is a program that ends, and that keeps to the options and to the compiler's rules for loops.
type Candidate struct {
	File *hako.File
	tree *tree.Lowered
}

// New returns a search that knows nothing yet. If it is never told anything, each proposal depends on its choices alone.
func New(options gen.Options) *Search {
	return &Search{options: options, parents: map[string][]*tree.Program{}, seen: map[kindCase]bool{}, Kinds: map[string]int{}}
}

// Propose returns a program that avoid, if set, does not object to; or nil if it finds none.
// It is safe for concurrent use, also with Learn.
func (s *Search) Propose(ctx context.Context, choices pick.Source, avoid func(*hako.File) bool) *Candidate {
	for range mostRounds {
		draft := s.drafter(choices)
		for range draftsInRound {
			c := s.candidate(ctx, draft().Lower())
			if c != nil && (avoid == nil || !avoid(c.File)) {
				return c
			}
		}
	}
	return nil
}

// drafter returns a maker of mutants of one parent, or of new programs of one form.
func (s *Search) drafter(choices pick.Source) func() *tree.Program {
	if len(s.kinds) > 0 && pick.Chance(choices, mutantShare) {
		from, donor := s.anyParent(choices), s.anyParent(choices)
		return func() *tree.Program {
			program := from
			for range pick.One(choices, 0, 0, 3) {
				program = program.Cut(choices, s.options)
			}
			return program.Mutate(choices, s.options, tree.Anything, 1+choices.Intn(3), donor)
		}
	}
	options := s.options
	if pick.Chance(choices, wholeShare) {
		options.With &^= gen.Functions
		options.Without |= gen.Functions
	}
	recipe := tree.AnyRecipe(choices, options)
	return func() *tree.Program {
		fresh := tree.Generate(choices, options, recipe)
		return fresh.Mutate(choices, options, tree.Anything, choices.Intn(3), fresh)
	}
}

func (s *Search) anyParent(choices pick.Source) *tree.Program {
	kind := pick.One(choices, s.kinds...)
	return pick.One(choices, s.parents[kind]...)
}

// candidate gives nil if the program is not fit to send.
func (s *Search) candidate(ctx context.Context, lowered *tree.Lowered) *Candidate {
	m := lowered.Module
	if m.Size() > largest || slices.ContainsFunc(m.Functions, s.isTooDeep) {
		return nil
	}
	file := Write(lowered)
	if file == nil || profile.BrokenBy(syntax.Bodies(file)...) != 0 {
		return nil
	}
	wanted := s.options.Profile()
	ran, run := interp.Run(ctx, m, interp.Options{Setup: setup, NoteQuirks: wanted.NeedsQuirks()})
	// The language does not say what exit status a float stands for.
	endsWell := ran.End == outcome.Returned && ran.Value.Type != mir.TypeFloat || ran.End == outcome.Trapped && s.options.Allows(gen.Traps)
	if !endsWell || 100*run.Executed() < leastCoverage*m.Size() || wanted.Outside(m, run) != 0 {
		return nil
	}
	return &Candidate{file, lowered}
}

func (s *Search) isTooDeep(f *mir.Function) bool {
	return s.options.Depth > 0 && mir.NewFlow(f).Loops().MaxDepth() > s.options.Depth
}

// Learn is told what became of each proposal, in order. A rewrite that it sees may be the work of any stage.
func (s *Search) Learn(c *Candidate, r *check.Result) {
	s.Programs++
	// Near a failure there are only more of the same.
	if !r.Compared || len(r.Findings) > 0 || r.Excused || r.Inconclusive != "" {
		return
	}
	for _, rewrite := range rewrites(r.Before, r.After) {
		if s.Kinds[rewrite.kind] == 0 {
			s.LastNew = s.Programs
		}
		s.Kinds[rewrite.kind]++
		known := len(s.seen)
		for _, what := range rewrite.cases {
			s.seen[kindCase{rewrite.kind, what}] = true
		}
		if len(s.seen) > known {
			s.learnt = append(s.learnt, parent{rewrite.focused(c.tree), rewrite.kind})
		}
	}
}

// EndEpoch applies what was learnt. No Propose may be running.
func (s *Search) EndEpoch() {
	for _, entry := range s.learnt {
		old := s.parents[entry.kind]
		if len(old) == 0 {
			s.kinds = append(s.kinds, entry.kind)
		}
		s.parents[entry.kind] = append(old[max(len(old)+1-mostParents, 0):], entry.Program)
	}
	s.learnt = nil
}
