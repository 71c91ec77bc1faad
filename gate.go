package prepcheck

import (
	"cmp"
	"runtime"
	"time"

	"github.com/prepcheck/prepcheck/aotprep"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/internal/base/memory"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Gate is the pre-merge check: the corpus, the user's own programs, fuzzing
// with a fixed seed, and the benchmarks. The zero Gate checks the built-in optimizer.
//
// What it checks depends on its settings alone, never on the machine's speed. A
// machine too slow to finish gets the verdict inconclusive.
type Gate struct {
	Optimizer Optimizer
	// Base, if set, is an earlier version of the optimizer: only what got worse is reported.
	Base Optimizer
	// Compiler, if set, is checked on source programs, and BaseCompiler takes the place of Base. An Optimizer follows it only if one is set.
	Compiler, BaseCompiler *Compiler
	Checks                 check.Checks
	Engine                 fuzz.EngineName
	// Waive allows the hot helpers to differ from their methods in these ways.
	Waive     interp.Differences
	Spellings []mir.Spelling
	// WholeProgram says that the optimizer reasons from all calls of a function, so that other arguments need not work.
	WholeProgram bool
	// Solver is the command of an SMT solver. If it is nil, Z3 is used where it is installed; if it is empty, none is.
	Solver []string

	// Time sets the number of random programs, unless Programs does, and the deadline.
	Time      time.Duration
	Programs  int
	Seed      uint64
	Generator gen.Options
	Search    fuzz.Share
	Jobs      int

	// Dirs are folders of the user's own programs, run within Limits.
	Dirs   []string
	Limits outcome.Limits
	// Known is a folder of findings whose programs may fail as they did.
	Known string
	// Accept, if set, is the folder that the caller will add this run's findings to. The run then
	// searches anew, and keeps its search there. Without it, a run replays the search of its known findings.
	Accept string
	// Baseline, if set, also fails a benchmark that has become slower.
	Baseline     *bench.Baseline
	NoBenchmarks bool
	// Timed, if set, is the VM or the build that the benchmarks time, in place of prepcheck's own native code.
	Timed *bench.Tool

	// Out, if set, is the folder that findings are saved in.
	Out string
	// Reproduce, if set, returns the command that checks the program at a path.
	Reproduce func(path string) string
	// Progress, if set, is told how far each stage has come; total is 0 if it is not known.
	Progress func(stage string, done, total int)

	onlyDirs bool
	pairs    pipeline.Pairs
}

// DefaultTime is what the gate's work is sized for.
const DefaultTime = time.Minute

// MostPercentOfC is the ratio above which a benchmark fails.
const MostPercentOfC = 1000

func (g *Gate) setDefaults() {
	if g.Optimizer == nil && g.Compiler != nil {
		g.Checks, g.NoBenchmarks = check.Equiv, g.NoBenchmarks || g.Timed == nil
	} else if g.Optimizer == nil {
		g.Optimizer = aotprep.Optimizer{}
	}
	g.pairs = cmp.Or(g.pairs, pipeline.Compare|pipeline.Optimize)
	g.Checks, g.Engine, g.Time = cmp.Or(g.Checks, check.DefaultChecks), cmp.Or(g.Engine, fuzz.Wasm), cmp.Or(g.Time, DefaultTime)
	g.Jobs = cmp.Or(g.Jobs, runtime.GOMAXPROCS(0))
	if g.Limits == (outcome.Limits{}) {
		g.Limits = check.DefaultLimits
		g.Limits.Memory = memory.Affordable(g.Limits.Memory)
	}
	if g.Solver == nil {
		g.Solver = check.DefaultSolver()
	}
	if len(g.Spellings) == 0 {
		g.Spellings = []mir.Spelling{mir.AsIs}
	}
	// The programs for each second are what two slow cores manage with time to spare.
	perSecond := 200.0
	if pipeline.SubjectOf(g.Optimizer).Traits().Starts || g.Engine == fuzz.CC {
		perSecond = 30
	}
	if g.Compiler != nil {
		perSecond = 15
	}
	g.Programs = cmp.Or(g.Programs, max(int(perSecond*g.Time.Seconds())/len(g.Spellings), 30))
}

// deadline leaves room for the corpus and the benchmarks, which take as long whatever Time is.
func (g *Gate) deadline() time.Duration { return 2*g.Time + time.Minute }

func (g *Gate) checker(limits outcome.Limits) check.Checker {
	subject, base := g.subjects()
	return check.Checker{
		Subject: subject, Base: base,
		Checks: g.Checks, Waive: g.Waive, WholeProgram: g.WholeProgram, Solver: g.Solver, Limits: limits, Meter: fuzz.NewMeter(),
	}
}
