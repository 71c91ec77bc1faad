// Package search looks for miscompilations near what an optimizer changes. It
// sends small programs, keeps those that show something new of the optimizer,
// and varies them. Running a program here is cheap and asking the optimizer is
// dear, so most variants are tried locally, and only the promising ones are sent.
//
// The search moves in epochs. Within one it does not change, so its proposals
// can be made in any order, or at once.
package search

import (
	"context"
	"hash/fnv"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/campaign/search/tree"
	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// Settings are all that a search depends on, besides the optimizer's answers.
type Settings struct {
	Seed      uint64
	Generator gen.Options
	// Waive is what the checks waive, so that the search does not go after it.
	Waive interp.Differences
}

// Search is the state of one search.
type Search struct {
	Settings
	pool pool
	// queue holds the programs to send before any others.
	queue []*Candidate
	// unprobed holds the last epoch's changed programs, which have had one input only.
	unprobed []*entry
	sent     map[uint64]bool
	// patterns counts the programs that were sent with each.
	patterns map[uint64]int
	// fresh counts the programs from the grammar, and those of them that were changed.
	fresh rate
	// others holds the kinds of rewrite in the latest programs from elsewhere.
	others [][]string
	// asked holds the wear of each sort of local difference.
	asked map[reason]int

	// seeds holds the user's programs that have been cut down, and seededKinds the kinds of rewrite that they gave.
	seeds       map[uint64]bool
	seededKinds map[string]bool

	learnt []lesson
	// Kinds counts the programs with each kind of rewrite. LastNew is the number of programs up to the last new kind.
	Kinds             map[string]int
	Programs, LastNew int
}

// rate counts how often something holds.
type rate struct{ held, all int }

func (r *rate) count(holds bool) {
	r.all++
	if holds {
		r.held++
	}
}

func (r rate) percent() int { return 100 * r.held / max(r.all, 1) }

// Candidate is a closed program that ends, and that the profile takes.
type Candidate struct {
	Module *mir.Module

	tree       *tree.Lowered    // nil if the program is only MIR
	driver     *tree.Program    // an ancestor whose main fits this program, if it has no tree
	generation int              // the number of mutations since the grammar
	from       *niche           // whose program this one varies
	patterns   []change.Pattern // those that it was chosen by
	reason     reason           // the sort of local difference that it was sent for
}

// lesson is what one program showed. It takes effect when the epoch ends.
type lesson struct {
	*Candidate
	print    uint64
	entry    *entry // nil if there is nothing to build on
	features []change.Feature
}

// wear is what a local difference has lost by coming to nothing. If the optimizer held back, the difference was real,
// and it may overlook the next. If it made the rewrite again and was right, the two edits were not alike after all.
func (l *lesson) wear() int {
	const heldBack, unlike = 1, 4
	if slices.ContainsFunc(l.features, func(f change.Feature) bool { return f.Kind == l.reason.kind }) {
		return unlike
	}
	return heldBack
}

// New returns a search that knows nothing yet.
func New(settings Settings) *Search {
	return &Search{
		Settings: settings, sent: map[uint64]bool{}, patterns: map[uint64]int{}, asked: map[reason]int{},
		seeds: map[uint64]bool{}, seededKinds: map[string]bool{}, Kinds: map[string]int{},
	}
}

// Propose returns the program with that index, which is the slot-th that the
// search makes in this epoch. It is safe for concurrent use, also with Learn.
func (s *Search) Propose(ctx context.Context, index uint64, slot int) *Candidate {
	if slot < len(s.queue) {
		return s.queue[slot]
	}
	return s.newProposer(ctx, gen.Seed(s.Seed, index)).propose(slot)
}

// Learn is told what became of each proposal, in order.
func (s *Search) Learn(c *Candidate, r *check.Result) {
	s.Programs++
	l := lesson{Candidate: c, print: fingerprint(c.Module)}
	// Near a failure there are only more of the same.
	if r.Compared && (r.Worst() == nil || r.Worst().Kind == check.Missed) && r.Inconclusive == "" {
		l.entry, l.features = s.study(c, r)
	}
	s.learnt = append(s.learnt, l)
}

func (s *Search) study(c *Candidate, r *check.Result) (*entry, []change.Feature) {
	var rewrites []change.Rewrite
	if r.Changed {
		rewrites = change.Causes(change.Rewrites(change.Match(c.Module, r.After)))
	}
	features := change.Features(rewrites)
	if c.tree == nil && c.driver != nil { // its ancestor has a tree, and makes the better parent
		features = slices.DeleteFunc(features, func(f change.Feature) bool { return f.Class > change.Operands })
	}
	for _, line := range r.PassLines {
		features = append(features, change.LineFeature(line.Path, line.Line))
	}
	if len(features) == 0 {
		return nil, nil
	}
	counted := map[string]bool{}
	for _, rewrite := range rewrites {
		near := rewrite.Near()
		if near != nil && c.tree != nil {
			c.tree.Mark(near.Instr, rewrite.Kind())
		}
		if c.generation == 0 && !counted[rewrite.Kind()] {
			features = append(features, change.Feature{Kind: rewrite.Kind(), Class: change.Founders, Hash: fingerprint(c.Module)})
		}
		counted[rewrite.Kind()] = true
	}
	for kind := range counted {
		if s.Kinds[kind] == 0 {
			s.LastNew = s.Programs
		}
		s.Kinds[kind]++
	}
	e := &entry{before: c.Module, after: r.After, tree: c.tree, driver: c.driver, kinds: len(counted), generation: c.generation, cost: costOf(c, rewrites, r)}
	if c.tree != nil {
		e.driver = c.tree.Program
	}
	if len(rewrites) > 0 {
		e.kind = rewrites[0].Kind()
	}
	return e, features
}

// Compare is told what became of a program that the search did not make.
func (s *Search) Compare(r *check.Result) {
	const latest = 8
	if !r.Compared || !r.Changed {
		return
	}
	var kinds []string
	for _, rewrite := range change.Causes(change.Rewrites(change.Match(r.Before, r.After))) {
		kinds = append(kinds, rewrite.Kind())
	}
	s.others = append(s.others[max(0, len(s.others)+1-latest):], kinds)
}

// Unmatched is the share, in percent, of the latest such programs in which
// the optimizer did nothing that it has also done to one of the search.
func (s *Search) Unmatched() int {
	var unmatched rate
	for _, kinds := range s.others {
		unmatched.count(!slices.ContainsFunc(kinds, func(kind string) bool { return s.Kinds[kind] > 0 }))
	}
	return unmatched.percent()
}

// mostRemembered bounds the sets that would grow for as long as the search goes on.
const mostRemembered = 1 << 18

// EndEpoch applies what was learnt. No Propose may be running.
func (s *Search) EndEpoch() {
	s.queue, s.unprobed = s.queue[min(len(s.learnt), len(s.queue)):], nil
	if len(s.sent) > mostRemembered {
		clear(s.sent)
	}
	if len(s.patterns) > mostRemembered {
		clear(s.patterns)
	}
	for _, l := range s.learnt {
		s.sent[l.print] = true
		for _, pattern := range l.patterns {
			s.patterns[pattern.Hash]++
		}
		if l.reason != (reason{}) {
			s.asked[l.reason] += l.wear()
			s.asked[l.reason.anywhere()] += l.wear()
			s.asked[l.reason.rough()] += l.wear()
		}
		if l.from != nil {
			l.from.tried++
			l.from.family.tried++
		}
		if l.generation == 0 {
			s.fresh.count(l.entry != nil && l.entry.kind != "")
		}
		if l.entry == nil {
			continue
		}
		s.pool.add(l.entry, l.features)
		if l.entry.kind != "" {
			s.unprobed = append(s.unprobed, l.entry)
		}
	}
	s.learnt = nil
}

// fingerprint tells programs apart.
func fingerprint(m *mir.Module) uint64 {
	var h uint64
	add := func(n uint64) { h = (h ^ n) * 0x9e3779b97f4a7c15; h ^= h >> 29 }
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			text := fnv.New64a()
			_, _ = text.Write([]byte(in.Name + in.Const.Text)) // a hash takes all that it is given
			add(text.Sum64() + uint64(in.Op)<<8 + uint64(in.Operator))
			add(uint64(in.Const.Bits))
			for _, v := range in.Args {
				add(uint64(v))
			}
			for _, label := range in.Labels {
				add(uint64(label))
			}
		}
	}
	return h
}
