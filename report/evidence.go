package report

import (
	"fmt"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/outcome"
)

// Tally counts what became of some programs.
type Tally struct {
	// Uncheckable names, by their digests, the sources that have no reference to hold a compiler against.
	// Unchecked counts those for which that was accepted. They are not among the Programs.
	Uncheckable map[string]string `json:"-"`
	Unchecked   int               `json:"unchecked,omitempty"`

	Programs  int `json:"programs"`
	Discarded int `json:"discarded"`
	// Skipped counts the programs that a compiler declined.
	Skipped Skips `json:"skipped,omitempty"`
	// Refusal is set if the optimizer or the runner turns down most programs.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Waived counts the programs that passed only with the waived differences allowed.
	Waived int `json:"waived,omitempty"`
	// Excused counts those that fail, but as was accepted, or no worse than under the base optimizer.
	Excused  int      `json:"excused,omitempty"`
	Evidence Evidence `json:"evidence"`
	// Reasons says what could not be told.
	Reasons []string `json:"inconclusive,omitempty"`
}

// Add counts other programs too.
func (t *Tally) Add(other Tally) {
	if t.Refusal == nil || t.Refusal.OfFiles && other.Refusal != nil { // that of a campaign can name a preset
		t.Refusal = other.Refusal
	}
	t.Programs += other.Programs
	t.Discarded += other.Discarded
	for reason, count := range other.Skipped {
		t.Skipped.Add(reason, count)
	}
	t.Unchecked += other.Unchecked
	for digest, name := range other.Uncheckable {
		t.NoteUncheckable(digest, name)
	}
	t.Waived += other.Waived
	t.Excused += other.Excused
	t.Reasons = append(t.Reasons, other.Reasons...)
	t.Evidence.add(other.Evidence)
}

// NoteUncheckable adds a source to Uncheckable.
func (t *Tally) NoteUncheckable(digest, name string) {
	if t.Uncheckable == nil {
		t.Uncheckable = map[string]string{}
	}
	t.Uncheckable[digest] = name
}

// Evidence says what a verdict rests on.
type Evidence struct {
	// Ran counts the programs that were run before and after, and Changed those that the optimizer changed.
	Ran     int `json:"ran"`
	Changed int `json:"changed"`
	// WithEvents counts those that had made-up events, and so ran on the interpreter alone.
	WithEvents int `json:"with_events,omitempty"`
	// Functions counts the changed functions of the user's own programs, by what speaks for them.
	Functions map[check.Ground]int `json:"functions,omitempty"`
}

// Count adds one program.
func (e *Evidence) Count(r *check.Result) {
	one := Evidence{Functions: map[check.Ground]int{}}
	if r.AfterProfile != nil && r.Expected.End != outcome.Unavailable {
		one.Ran = 1
	}
	if r.Changed {
		one.Changed = 1
	}
	if len(r.Expected.Events) > 0 {
		one.WithEvents = 1
	}
	for _, f := range r.Evidence {
		one.Functions[f.Ground]++
	}
	e.add(one)
}

func (e *Evidence) add(other Evidence) {
	e.Ran += other.Ran
	e.Changed += other.Changed
	e.WithEvents += other.WithEvents
	for ground, count := range other.Functions {
		if e.Functions == nil {
			e.Functions = map[check.Ground]int{}
		}
		e.Functions[ground] += count
	}
}

func (e Evidence) String() string {
	text := fmt.Sprintf("%s run, %d changed", Count(e.Ran, "program"), e.Changed)
	if e.WithEvents > 0 {
		text += fmt.Sprintf(", %d with made-up events and so not run natively", e.WithEvents)
	}
	var grounds []string
	for _, ground := range check.Grounds {
		if e.Functions[ground] > 0 {
			grounds = append(grounds, fmt.Sprintf("%d %s", e.Functions[ground], ground))
		}
	}
	if len(grounds) > 0 {
		text += "; changed functions: " + strings.Join(grounds, ", ")
	}
	return text
}
