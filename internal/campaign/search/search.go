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
	// loaded holds those of the last run, and failed the first of this one that the optimizer got wrong.
	loaded, failed []*Candidate
	// unprobed holds the last epoch's changed programs, which have had one input only.
	unprobed []*entry
	sent     map[uint64]bool
	// patterns counts how often each has been tried.
	patterns map[uint64]int
	// changesFresh counts the programs from the grammar, and those of them that were changed.
	changesFresh rate
	// isBarren is set while the usual programs have long shown no rewrite, which must then need an unusual one.
	isBarren bool
	// others holds the latest changed programs from elsewhere.
	others []stranger
	// adopted is the number of programs when one of those was last cut down.
	adopted int
	// asked holds the wear of each sort of local difference.
	asked map[reason]int

	// seeds holds the user's programs that have been cut down, and seededKinds the kinds of rewrite that they gave.
	seeds       map[uint64]bool
	seededKinds map[string]bool

	// FailingSeeds counts those that the optimizer gets wrong. They are the first proposals.
	FailingSeeds int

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

	tree       *tree.Lowered // nil if the program is only MIR
	driver     *tree.Program // an ancestor whose main fits this program, if it has no tree
	recipe     *tree.Recipe  // that of its first ancestor, or nil
	generation int           // the number of mutations since the grammar
	from       parent        // the program that this one varies
	cuts       int           // that have failed on the way to it
	cutFrom    parent        // one that was to be cut for this proposal
	isCut      bool          // that gave this program
	patterns   []uint64      // those that it was chosen by
	reason     reason        // the sort of local difference that it was sent for
}

// lesson is what one program showed. It takes effect when the epoch ends.
type lesson struct {
	*Candidate
	print     uint64
	entry     *entry // nil if there is nothing to build on
	sightings []sighting
	// tested holds the patterns in which the optimizer made a rewrite.
	tested []uint64
}

// wear is what a local difference has lost by coming to nothing. If the optimizer held back, the difference was real,
// and it may overlook the next. If it made the rewrite again and was right, the two edits were not alike after all.
func (l *lesson) wear() int {
	const heldBack, unlike = 1, 4
	if l.entry != nil && slices.Contains(l.entry.kinds, l.reason.kind) {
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
	if len(r.Findings) > 0 && len(s.failed) < mostFailed {
		s.failed = append(s.failed, c)
	}
	// Near a failure there are only more of the same.
	if r.Compared && (r.Worst() == nil || r.Worst().Kind == check.Missed) && r.Inconclusive == "" {
		l.study(r)
	}
	if l.entry != nil {
		s.countKinds(l.entry.kinds)
	}
	s.learnt = append(s.learnt, l)
}

func (s *Search) countKinds(kinds []string) {
	for _, kind := range kinds {
		if s.Kinds[kind] == 0 {
			s.LastNew = s.Programs
		}
		s.Kinds[kind]++
	}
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
	for i := range s.learnt {
		s.apply(&s.learnt[i])
	}
	const patience = 1500 // programs
	s.learnt, s.isBarren = nil, s.Programs > patience && len(s.Kinds) == 0
}

func (s *Search) apply(l *lesson) {
	// A pattern in which the optimizer held back is the more worth another try.
	const forSending, forRewriting = 1, 2
	s.sent[l.print] = true
	for _, pattern := range l.patterns {
		s.patterns[pattern] += forSending
	}
	for _, pattern := range l.tested {
		s.patterns[pattern] += forRewriting
	}
	if l.reason != (reason{}) {
		s.asked[l.reason] += l.wear()
		s.asked[l.reason.anywhere()] += l.wear()
		s.asked[l.reason.rough()] += l.wear()
	}
	if l.from.entry != nil {
		l.from.tried++
		l.from.family.tried++
	}
	l.noteCuts()
	isRewritten := l.entry != nil && len(l.entry.kinds) > 0
	if l.generation == 0 && !l.isCut {
		s.changesFresh.count(isRewritten)
	}
	if l.entry != nil {
		s.pool.add(l.entry, l.sightings)
	}
	if isRewritten {
		s.unprobed = append(s.unprobed, l.entry)
	}
}

// fingerprint tells programs apart.
func fingerprint(m *mir.Module) uint64 {
	var h uint64
	add := func(n uint64) { h = (h ^ n) * 0x9e3779b97f4a7c15; h ^= h >> 29 }
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			add(change.Hash(in.Name+in.Const.Text) + uint64(in.Op)<<8 + uint64(in.Operator))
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
