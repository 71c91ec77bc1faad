package pipeline

import (
	"cmp"
	"context"
	"math/bits"
	"reflect"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/mir"
)

// Triage turns failing programs into a short list of findings: it excuses the known ones,
// shrinks the rest, folds those with one cause, and saves them. It is not safe for concurrent use.
type Triage struct {
	// Spellings are those in which each program is checked; none for the program as it is.
	Spellings []mir.Spelling
	// Jobs is the number of things done at once.
	Jobs int
	// NoShrink reports each program as it is. NoFold also gives each its own findings.
	NoShrink, NoFold bool
	Known            *Known
	// Part, if set, is recorded in new findings.
	Part string
	// Out, if set, is the folder that findings are saved in.
	Out string
	// Reproduce, if set, returns the command that shows a finding again, given the paths of its program and, for a pair, of the optimized form.
	Reproduce func(paths ...string) string

	findings []*corpus.Finding
	unsaved  map[*corpus.Finding]bool // those that have changed since they were saved
	byCause  map[key]*corpus.Finding
	buckets  map[key]*bucket
	ofKind   map[check.Kind]*backoff
	misses   backoff
	lessons  []*Lesson
	passes   []constructs.Combination // of programs that a compiler got right
	runaways int
	saveErr  error
}

type key struct {
	kind  check.Kind
	stage string
	cause corpus.Cause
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
	b.skipped, b.repeats = 0, b.repeats+1
	if wasNew {
		b.repeats = 0
	}
}

// mostOfKind bounds the findings of each kind. Further failures count towards the last.
const mostOfKind = 20

// GaveUp reports whether a command has given no answer so often that going on would only cost time.
func (t *Triage) GaveUp() bool {
	const mostRunaways = 2
	return t.runaways >= mostRunaways
}

// Findings lists the findings so far, in the order they were found.
func (t *Triage) Findings() []*corpus.Finding { return t.findings }

// fate is what the triage made of one program.
type fate struct{ failing, excused, unchecked bool }

// add takes the results of checking one program. checker is what made them.
func (t *Triage) add(ctx context.Context, checker *check.Checker, checked *Checked) fate {
	var fate fate
	// A failure that shows in several spellings is one failure.
	type sameFailure struct {
		kind  check.Kind
		which int
	}
	filed := map[sameFailure]*corpus.Finding{}
	for _, spelt := range checked.Results {
		t.notePass(spelt)
		for which, r := range spelt.All() {
			for i := range r.Findings {
				f := &r.Findings[i]
				if f.Runaway && (!f.IsCompilers() || len(t.Lessons()) == 0) { // a campaign steers round a compiler's hang
					t.runaways++
				}
				signature := r.Signature(f)
				if t.Known.Excuses(signature) {
					fate.excused = true
					continue
				}
				fate.failing = true
				same := sameFailure{f.Kind, which}
				if filed[same] == nil {
					filed[same] = t.file(ctx, Failure{Checker: checker, Result: r, Kind: f.Kind}, checked.Program)
					filed[same].Count++
				}
				filed[same].Failures = append(filed[same].Failures, signature)
				t.unsaved[filed[same]] = t.unsaved[filed[same]] || filed[same].Count > 1 || len(checked.Results) > 1
			}
		}
	}
	return fate
}

// file returns the finding that a failure counts towards, which may be a new one.
func (t *Triage) file(ctx context.Context, failure Failure, program Program) *corpus.Finding {
	if t.unsaved == nil {
		t.unsaved, t.byCause = map[*corpus.Finding]bool{}, map[key]*corpus.Finding{}
		t.buckets, t.ofKind = map[key]*bucket{}, map[check.Kind]*backoff{}
	}
	if failure.IsCompilers() {
		return t.fileSource(ctx, failure, program)
	}
	failure = failure.asMIR(ctx)
	f, sameKind := failure.found(), t.ofOneKind(failure.Kind)
	looks := key{f.Kind, f.Stage, failure.Result.Cause(ctx, f)}
	standsAlone := t.NoShrink && looks.cause.IsVague() && len(sameKind) < mostOfKind
	if t.NoFold && !t.NoShrink {
		failure = failure.Shrink(ctx, t.Jobs, nil)
	}
	if t.NoFold || failure.Result.Given || standsAlone {
		return t.list(ctx, failure, failure.Finding(ctx), program)
	}
	t.buckets[looks] = cmp.Or(t.buckets[looks], &bucket{})
	t.ofKind[f.Kind] = cmp.Or(t.ofKind[f.Kind], &backoff{})
	b, kind := t.buckets[looks], t.ofKind[f.Kind]
	// A new look is shrunk at once, unless new looks keep turning out to be old bugs.
	// A miss is in nearly every program, and its look says little, so all misses share one count.
	const freeInBucket, freeInKind, freeMisses = 2, 40, 6
	pace, free := &b.backoff, freeInBucket
	if f.Kind == check.Missed {
		pace, free = &t.misses, freeMisses
	}
	switch {
	case b.finding != nil && (f.Runaway || t.NoShrink || len(sameKind) >= mostOfKind || !pace.due(free)):
		return b.finding
	case len(sameKind) >= mostOfKind || b.finding == nil && len(sameKind) > 0 && !kind.due(freeInKind):
		return sameKind[len(sameKind)-1]
	}
	failedBefore := t.Known.lists(failure.Result.Signature(f))
	if failedBefore && len(sameKind) > 0 { // it holds a known bug too, so it shows a new one less clearly than others do
		return cmp.Or(b.finding, sameKind[len(sameKind)-1])
	}
	failure, finding := t.describe(ctx, failure)
	folded := key{f.Kind, f.Stage, finding.Cause}
	old := t.byCause[folded]
	pace.shrunk(old == nil && f.Kind != check.Missed)
	if b.finding == nil {
		kind.shrunk(old == nil)
	}
	if old == nil {
		t.byCause[folded] = t.list(ctx, failure, finding, program)
	}
	b.finding = t.byCause[folded]
	return b.finding
}

// describe shrinks a failure. Shrinking keeps only one bug of a program, and a known one is
// not what the user needs to see, so then the program's output is searched part by part for another.
func (t *Triage) describe(ctx context.Context, failure Failure) (Failure, *corpus.Finding) {
	if t.NoShrink {
		return failure, failure.Finding(ctx)
	}
	shrunk := failure.Shrink(ctx, t.Jobs, nil)
	finding := shrunk.Finding(ctx)
	if failure.Kind != check.Mismatch || !t.Known.hasCause(finding.Cause) {
		return shrunk, finding
	}
	for part := range failure.parts(ctx) {
		if t.Known.hasCause(part.Result.Cause(ctx, part.found())) {
			continue
		}
		other := part.Shrink(ctx, t.Jobs, nil)
		other.Original = failure.Result.Before
		described := other.Finding(ctx)
		if !t.Known.hasCause(described.Cause) {
			return other, described
		}
	}
	finding.Message += "\nA known finding has this cause, but this program did not fail in this way when that was accepted."
	return shrunk, finding
}

// list adds a new finding. It is saved at once, so that a run which is killed keeps it.
func (t *Triage) list(ctx context.Context, failure Failure, finding *corpus.Finding, program Program) *corpus.Finding {
	finding.Origin, finding.Index, finding.Program = program.Name, program.Index, program.Path
	if len(t.Spellings) > 1 && !finding.Given {
		finding.Spellings = failure.Spellings(ctx, t.Spellings)
	}
	isStored := program.Stored && finding.Before == program.Before && reflect.DeepEqual(finding.Input, program.Input)
	if isStored {
		t.findings = append(t.findings, finding)
	} else {
		t.Keep(finding)
	}
	t.unsaved[finding] = failure.Original != nil
	finding.Count = 0 // the caller counts it
	return finding
}

// Keep lists and saves a finding as it is.
func (t *Triage) Keep(f *corpus.Finding) {
	f.Part = t.Part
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
	if t.Reproduce != nil && f.Cause.Symptom != corpus.Benchmark { // a benchmark is too long for check
		f.Reproduce = t.Reproduce(f.PathsIn(t.Out)...)
	}
	err := f.Save(t.Out)
	if err != nil {
		f.Reproduce, t.saveErr = "", &SaveError{err}
	}
}

// SaveError says that a finding could not be saved. It is among the Findings all the same.
type SaveError struct{ Err error }

func (e *SaveError) Error() string { return "cannot save a finding: " + e.Err.Error() }

// Flush saves the findings that were met again since they were saved. It returns a *SaveError if any saving has failed.
func (t *Triage) Flush() error {
	for _, f := range t.findings {
		if t.unsaved[f] {
			t.save(f)
		}
	}
	clear(t.unsaved)
	return t.saveErr
}
