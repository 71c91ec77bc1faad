package fuzz

import (
	"context"
	"math/bits"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
	"github.com/prepcheck/prepcheck/shrink"
)

// Triage turns failing programs into a short list of findings: it shrinks them,
// folds those with one cause, and saves them. It is not safe for concurrent use.
type Triage struct {
	Checker check.Checker
	// Spellings are those in which each program is checked; none for the program as it is.
	Spellings []mir.Spelling
	// Jobs is the number of things done at once.
	Jobs int
	// NoShrink reports each program as it is.
	NoShrink bool
	// Stage, if set, is recorded in new findings.
	Stage string
	// Out, if set, is the folder that findings are saved in.
	Out string
	// Reproduce, if set, returns the command that shows a finding again, given its program's path.
	Reproduce func(path string) string
	// Ignore, if set, is asked about each new finding. One that it accepts is counted, but not saved or listed.
	Ignore func(*corpus.Finding) bool

	findings []*corpus.Finding
	byCause  map[key]*corpus.Finding
	buckets  map[key]*bucket
	ofKind   map[check.Kind]*backoff
	misses   backoff
	runaways int
	unsaved  error
}

type key struct {
	kind  check.Kind
	cause string
}

// bucket holds the failures that look alike before they are shrunk.
type bucket struct {
	backoff
	finding *corpus.Finding // what the last one shrank to
}

// backoff makes shrinking ever rarer while it finds nothing new. Shrinking each
// of a thousand failures would take hours with a slow optimizer.
type backoff struct{ repeats, skipped int }

// due reports whether it is time to shrink again, after that many repeats for free.
func (b *backoff) due(free int) bool {
	b.skipped++
	return b.repeats < free || bits.Len(uint(b.skipped)) > b.repeats-free+1
}

func (b *backoff) shrunk(wasNew bool) {
	if b.skipped, b.repeats = 0, b.repeats+1; wasNew {
		b.repeats = 0
	}
}

// mostOfKind bounds the findings of each kind. Further failures count towards the last.
const mostOfKind = 20

// Origin says where a program came from.
type Origin struct {
	Name  string
	Index *uint64
}

func (t *Triage) spellings() []mir.Spelling {
	if len(t.Spellings) == 0 {
		return []mir.Spelling{mir.AsIs}
	}
	return t.Spellings
}

// GaveUp reports whether a command has given no answer so often that going on would only cost time.
func (t *Triage) GaveUp() bool {
	const mostRunaways = 2
	return t.runaways >= mostRunaways
}

// Findings lists the findings so far, in the order they were found.
func (t *Triage) Findings() []*corpus.Finding { return t.findings }

// Add takes the results of checking one program, in each spelling. checker is what made them.
func (t *Triage) Add(ctx context.Context, checker *check.Checker, origin Origin, results ...*check.Result) {
	var kinds []check.Kind
	for _, r := range results {
		for i := range r.Findings {
			if f := &r.Findings[i]; !slices.Contains(kinds, f.Kind) {
				kinds = append(kinds, f.Kind)
				t.add(ctx, checker, origin, r, f, 1)
			}
		}
	}
}

// AddHidden looks for further bugs in a program that Add has had. Shrinking keeps only one, and
// if that is a known one it would excuse the whole program. A campaign has other programs to find them in.
func (t *Triage) AddHidden(ctx context.Context, checker *check.Checker, origin Origin, results ...*check.Result) error {
	const mostSlices = 32
	at := slices.IndexFunc(results, func(r *check.Result) bool { return r.Find(check.Mismatch) != nil })
	if at < 0 || outcome.CountDifferences(&results[at].Expected, &results[at].Actual) < 2 {
		return nil
	}
	narrowed := Failure{Checker: checker, Result: results[at], Kind: check.Mismatch}.narrowed()
	for _, slice := range shrink.Slices(ctx, results[at].Before, checker.Setup(), mostSlices) {
		r, err := narrowed.One(ctx, slice)
		if err != nil {
			return err
		}
		if f := r.Find(check.Mismatch); f != nil {
			t.add(ctx, checker, origin, r, f, 0)
		}
	}
	return nil
}

// add counts a failure as that many programs, if its finding is there already.
func (t *Triage) add(ctx context.Context, checker *check.Checker, origin Origin, r *check.Result, f *check.Finding, programs int) {
	if t.buckets == nil {
		t.byCause, t.buckets, t.ofKind = map[key]*corpus.Finding{}, map[key]*bucket{}, map[check.Kind]*backoff{}
	}
	if f.Runaway {
		t.runaways++
	}
	looks := key{f.Kind, r.Cause(ctx, f)}
	if t.buckets[looks] == nil {
		t.buckets[looks] = &bucket{}
	}
	if t.ofKind[f.Kind] == nil {
		t.ofKind[f.Kind] = &backoff{}
	}
	b, kind := t.buckets[looks], t.ofKind[f.Kind]
	// A new look is shrunk at once, unless new looks keep turning out to be old bugs.
	// A miss is in nearly every program, and its look says little, so all misses share one count.
	const freeInBucket, freeInKind, freeMisses = 2, 40, 6
	pace, free := &b.backoff, freeInBucket
	if f.Kind == check.Missed {
		pace, free = &t.misses, freeMisses
	}
	switch known := t.ofOneKind(f.Kind); {
	case b.finding != nil && (f.Runaway || t.NoShrink || len(known) >= mostOfKind || !pace.due(free)):
		b.finding.Count += programs
		return
	case len(known) >= mostOfKind || b.finding == nil && len(known) > 0 && !kind.due(freeInKind):
		known[len(known)-1].Count += programs
		return
	}
	failure := Failure{Checker: checker, Result: r, Kind: f.Kind}
	if !t.NoShrink {
		failure = failure.Shrink(ctx, t.Jobs, nil)
	}
	finding := failure.Finding(ctx)
	finding.Origin, finding.Index, finding.Stage = origin.Name, origin.Index, t.Stage
	old := t.byCause[key{finding.Kind, finding.Cause}]
	if pace.shrunk(old == nil && f.Kind != check.Missed); b.finding == nil {
		kind.shrunk(old == nil)
	}
	if old != nil {
		b.finding = old
		old.Count += programs
		return
	}
	b.finding, t.byCause[key{finding.Kind, finding.Cause}] = finding, finding
	if t.Ignore != nil && t.Ignore(finding) {
		return
	}
	if len(t.Spellings) > 1 {
		finding.Spellings = failure.Spellings(ctx, t.Spellings)
	}
	t.Keep(finding)
}

// Keep lists and saves a finding as it is.
func (t *Triage) Keep(f *corpus.Finding) {
	t.findings = append(t.findings, f)
	t.save(f)
}

func (t *Triage) ofOneKind(kind check.Kind) []*corpus.Finding {
	return slices.DeleteFunc(slices.Clone(t.findings), func(f *corpus.Finding) bool { return f.Kind != kind })
}

func (t *Triage) save(f *corpus.Finding) {
	if t.Out == "" {
		return
	}
	if t.Reproduce != nil && f.Expected != "" { // a benchmark has no outcome, as it is too long for check
		f.Reproduce = t.Reproduce(f.PathIn(t.Out))
	}
	if err := f.Save(t.Out); err != nil {
		f.Reproduce, t.unsaved = "", &SaveError{err}
	}
}

// SaveError says that a finding could not be saved. It is among the Findings all the same.
type SaveError struct{ Err error }

func (e *SaveError) Error() string { return "cannot save a finding: " + e.Err.Error() }

// Flush saves the counts of the findings that were met again since they were
// saved. It returns a *SaveError if any saving has failed.
func (t *Triage) Flush() error {
	for _, f := range t.findings {
		if f.Count > 1 {
			t.save(f)
		}
	}
	return t.unsaved
}
