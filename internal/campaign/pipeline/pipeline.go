// Package pipeline is the one loop behind check, fuzz, verify and the Go API. A Source
// gives programs, a check.Checker judges what its subject makes of them, and a Triage turns
// the failures into findings. Results are taken in the source's order, so Jobs changes nothing.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/internal/base/relay"
	"github.com/prepcheck/prepcheck/report"
)

// Program is a case, with where it came from.
type Program struct {
	check.Case
	Name string
	// Index is set for a generated program.
	Index *uint64
	// Path is set for one from a user's file, and Stored if that is the program of a stored finding.
	Path   string
	Stored bool
	// Err says why it could not be read. The others are checked all the same.
	Err error
}

// Batch is some programs that one worker makes and checks together.
type Batch struct {
	Checker  *check.Checker
	Programs func() []Program
	// FindRefusal, if set, is asked once a program is refused. It returns nil unless most of the source's are.
	FindRefusal func(context.Context) *report.Refusal
}

// Source gives programs in epochs. Within one, they cannot depend on what becomes of each other.
type Source interface {
	// NextEpoch returns nil when there are no more. Learn has had all programs of the earlier epochs by then.
	NextEpoch() iter.Seq[Batch]
	// Learn is told what became of each program, in order.
	Learn(*Checked)
}

// Checked is what became of a program.
type Checked struct {
	Program
	// Results has one for each spelling, or none if the program could not be read.
	Results []*check.Result
	Verdict report.Verdict
}

// Pipeline holds the settings of the loop.
type Pipeline struct {
	*Triage
	// MaxFindings, if above 0, ends the run at that many findings.
	MaxFindings int
	// Time, if above 0, ends the run after so long. That is no interruption.
	Time time.Duration
	// Progress, if set, is told the tally after each batch.
	Progress func(*Tally)
	// BetweenBatches, if set, is called by each worker whenever it has finished a batch.
	BetweenBatches func()
	// ProofEffort multiplies the solver's budget for generated programs, which at 1 is about 3% of the time. With 0 it has none.
	ProofEffort int

	probing probing
}

// work is a batch on its way from a worker to the triage.
type work struct {
	Batch
	checked []*Checked
	err     error
	done    chan struct{}
}

// errEnough ends a run that has what it was asked for.
var errEnough = errors.New("enough")

// Run checks the source's programs. If ctx ends, the tally is that so far, and inconclusive.
// After an *InternalError, the tally and the findings so far are still good.
func (p *Pipeline) Run(ctx context.Context, source Source) (*Tally, error) {
	tally := &Tally{}
	running, stop := context.WithCancel(ctx)
	defer stop()
	if p.Time > 0 {
		defer time.AfterFunc(p.Time, stop).Stop()
	}
	err := p.runEpochs(running, source, func(w *work) error { return p.take(ctx, running, w, source, tally) })
	var internal *InternalError
	switch {
	case errors.As(err, &internal):
		internal.keep(p.Out)
	case errors.Is(err, errEnough) || running.Err() != nil && errors.Is(err, context.Cause(running)):
		err = nil
	}
	tally.conclude(ctx, len(p.Findings()))
	return tally, err
}

func (p *Pipeline) runEpochs(ctx context.Context, source Source, take func(*work) error) (err error) {
	defer func() { err = cmp.Or(internalError(recover()), err) }()
	for err == nil && ctx.Err() == nil {
		epoch := source.NextEpoch()
		if epoch == nil {
			break
		}
		err = p.runEpoch(ctx, epoch, take)
	}
	return err
}

// runEpoch hands the batches to the workers, and takes their results in the order in which they were dealt.
func (p *Pipeline) runEpoch(ctx context.Context, epoch iter.Seq[Batch], take func(*work) error) error {
	ctx, stop := context.WithCancel(ctx)
	var workers relay.Group
	defer workers.Wait()
	defer stop()
	jobs := max(p.Jobs, 1)
	pending, inOrder := make(chan *work), make(chan *work, 4*jobs)
	workers.Go(func() { deal(ctx, epoch, pending, inOrder) })
	for range jobs {
		workers.Go(func() {
			for w := range pending {
				w.err = p.check(ctx, w)
				close(w.done)
				if p.BetweenBatches != nil {
					p.BetweenBatches()
				}
			}
		})
	}
	for w := range inOrder {
		<-w.done
		err := take(w)
		if err != nil {
			return err
		}
	}
	return nil
}

func deal(ctx context.Context, epoch iter.Seq[Batch], queues ...chan<- *work) {
	for _, queue := range queues {
		defer close(queue)
	}
	for batch := range epoch {
		w := &work{Batch: batch, done: make(chan struct{})}
		for _, queue := range queues {
			select {
			case queue <- w:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (p *Pipeline) check(ctx context.Context, w *work) (err error) {
	var programs []Program
	defer func() { err = cmp.Or(internalError(recover(), programs...), err) }()
	programs = w.Programs()
	var cases []check.Case
	counts := make([]int, len(programs))
	for i, program := range programs {
		if program.Err == nil {
			spelt := program.Spelt(p.Spellings)
			cases, counts[i] = append(cases, spelt...), len(spelt)
		}
	}
	results, err := w.Checker.Check(ctx, cases...)
	if err != nil {
		return err
	}
	for i, program := range programs {
		w.checked = append(w.checked, &Checked{Program: program, Results: results[:counts[i]]})
		results = results[counts[i]:]
	}
	return nil
}

// take adds a batch to the tally. A finding is shrunk under ctx, so that the end of Time does not cut that short.
func (p *Pipeline) take(ctx, running context.Context, w *work, source Source, tally *Tally) error {
	if w.err != nil {
		return w.err
	}
	for _, checked := range w.checked {
		tally.lookForRefusal(ctx, w.Batch, checked)
		// Where no preset helps, one shrunk program shows what is refused.
		if tally.Refusal != nil && tally.Refusal.Preset != "" {
			return errEnough
		}
		err := p.takeOne(ctx, w.Checker, checked, source, tally)
		switch {
		case err != nil:
			return err
		case tally.Refusal != nil, p.MaxFindings > 0 && len(p.Findings()) >= p.MaxFindings:
			return errEnough
		case p.GaveUp() && checked.Path == "":
			tally.Reasons = append(tally.Reasons, "stopped early, as the command keeps giving no answer")
			return errEnough
		case running.Err() != nil:
			return context.Cause(running)
		}
	}
	if p.Progress != nil {
		p.Progress(tally)
	}
	return nil
}

func (p *Pipeline) takeOne(ctx context.Context, checker *check.Checker, checked *Checked, source Source, tally *Tally) (err error) {
	defer func() { err = internalError(recover(), checked.Program) }()
	err = p.probe(ctx, checker, checked)
	if err != nil {
		return err
	}
	fate := p.add(ctx, checker, checked)
	digest := uncheckedDigest(checker, checked)
	if digest != "" {
		tally.NoteUncheckable(digest, checked.Name)
		fate.unchecked = p.Known.leavesUnchecked(digest) && !fate.failing
	}
	tally.add(checked, fate)
	source.Learn(checked)
	return nil
}
