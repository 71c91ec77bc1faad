package wasm

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bytecodealliance/wasmtime-go/v48"

	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/outcome"
)

// effort says how hard Wasmtime tries.
type effort int

const (
	full effort = iota
	// little is for code that calls the runtime where it could inline it.
	little
	// smallFrames is little, but with the register allocator that reuses the slots of a frame.
	smallFrames
	// least is little, but with Winch, Wasmtime's baseline compiler. It is for code that runs once, and briefly.
	least
	numEfforts
)

// strategyWinch is WASMTIME_STRATEGY_WINCH of wasmtime/config.h, which the Go binding does not name.
const strategyWinch = wasmtime.StrategyCranelift + 1

// hasWinch holds where Wasmtime supports that compiler fully.
const hasWinch = runtime.GOARCH == "amd64"

// stackBytes holds 1,024 calls of all but large functions, and fits the stack of a thread, which is 2 MiB under ulimit -s unlimited.
const stackBytes = 3 << 19

// compiler compiles with one effort. Its first units each bring along the functions of the runtime that
// they use. Once that has cost as much as the whole runtime, it compiles that, for all later units to share.
type compiler struct {
	options Options
	engine  func() *wasmtime.Engine
	runtime func() (*compiledModule, error)
	shares  func() map[*lir.Func]bool // the functions of that runtime
	brought atomic.Int64              // how many of them units have brought along
	alarms  atomic.Int64              // how often the watchdog has gone off
}

type compiledModule struct {
	module  *wasmtime.Module
	imports []*lir.Func
}

// compiledUnit is the machine code of some programs. Any number of sessions can run it at once.
type compiledUnit struct {
	*compiler
	own, shared *compiledModule // shared is nil if own has all that it needs
	programs    []*native.Program
	data        []byte
}

func (u *compiledUnit) close() { u.own.module.Close() }

func newCompiler(options Options, effort effort) *compiler {
	c := &compiler{options: options}
	c.engine = sync.OnceValue(func() *wasmtime.Engine { return wasmtime.NewEngineWithConfig(configFor(options, effort)) })
	c.shares = sync.OnceValue(func() map[*lir.Func]bool {
		library, _ := native.Runtime()
		shares := map[*lir.Func]bool{}
		for _, f := range library.Funcs {
			if !f.Host && (!f.Inline || effort != full && f.Exported() && !f.IsFormula()) {
				shares[f] = true
			}
		}
		return shares
	})
	c.runtime = sync.OnceValues(func() (*compiledModule, error) {
		library, _ := native.Runtime()
		funcs := slices.DeleteFunc(slices.Clone(library.Funcs), func(f *lir.Func) bool { return !c.shares()[f] })
		return c.compileFuncs(funcs, funcs)
	})
	return c
}

func configFor(options Options, effort effort) *wasmtime.Config {
	config := wasmtime.NewConfig()
	config.SetConsumeFuel(options.Fuel)
	config.SetParallelCompilation(options.Parallel)
	config.SetEpochInterruption(options.Watchdog)
	config.SetMaxWasmStack(stackBytes)
	config.SetNativeUnwindInfo(false)
	fitAddressSpace(config)
	if effort == full {
		followBranchHints(config)
	} else {
		config.SetCraneliftOptLevel(wasmtime.OptLevelNone)
	}
	if effort == least {
		config.SetStrategy(strategyWinch)
	}
	if effort == little {
		config.SetCraneliftFlag("regalloc_algorithm", "single_pass")
	}
	return config
}

func (c *compiler) compileFuncs(defined, exported []*lir.Func) (*compiledModule, error) {
	code, imports, err := encode(defined, exported)
	if err != nil {
		return nil, err
	}
	module, err := wasmtime.NewModule(c.engine(), code)
	return &compiledModule{module, imports}, err
}

// compile returns nil and the reason, if the jobs cannot be compiled.
func (e *Engine) compile(tier native.Tier, jobs ...outcome.Job) (*compiledUnit, outcome.Outcome) {
	lowered := native.NewUnit(e.options.Options)
	lowered.Untraced = e.options.Fuel // fuel is to count the program's own work
	lowered.PlainCompiler = true
	unit := &compiledUnit{compiler: e.compilers[full]}
	for _, job := range jobs {
		program, err := lowered.Lower(job, tier)
		if err != nil {
			return nil, outcome.Outcome{End: outcome.Unavailable, Detail: err.Error()}
		}
		unit.programs = append(unit.programs, program)
	}
	if tier == native.Frugal {
		unit.compiler = e.compilers[smallFrames]
	} else if tier == native.Quick && hasWinch && !e.options.Fuel {
		unit.compiler = e.compilers[least]
	} else if e.options.Tier == native.Quick || e.options.Fuel || lowered.Huge {
		unit.compiler = e.compilers[little]
	}
	unit.data = lowered.Data.Bytes
	err := unit.compileCode()
	if errors.Is(err, errTooLarge) && tier == native.Fast { // General code cuts a large function into parts
		return e.compile(native.General, jobs...)
	}
	if err != nil {
		return nil, failureOf(err)
	}
	return unit, outcome.Outcome{}
}

func (u *compiledUnit) compileCode() (err error) {
	var starts []*lir.Func
	for _, program := range u.programs {
		starts = append(starts, program.Start)
	}
	shares := u.shares()
	if u.brought.Load() >= int64(len(shares)) {
		u.shared, err = u.runtime()
		if err != nil {
			return err
		}
	}
	defined := lir.Reachable(func(f *lir.Func) bool { return !f.Host && (u.shared == nil || !shares[f]) }, starts...)
	for _, f := range defined {
		if shares[f] {
			u.brought.Add(1)
		}
	}
	u.own, err = u.compileFuncs(defined, starts)
	return err
}

func failureOf(err error) outcome.Outcome {
	reason := oneLine(err)
	switch {
	case errors.Is(err, errTooLarge):
		return outcome.Outcome{End: outcome.Unavailable, Detail: reason}
	case strings.Contains(reason, "too large") || strings.Contains(reason, "limit exceeded"):
		return outcome.Outcome{End: outcome.Unavailable, Detail: "a function is too large for Wasmtime to compile; try --engine cc"}
	}
	return native.Fault(reason)
}
