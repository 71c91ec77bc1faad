package wasm

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/bytecodealliance/wasmtime-go/v48"
	"golang.org/x/sys/unix"

	"github.com/prepcheck/prepcheck/internal/base/floattext"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/internal/lir"
	"github.com/prepcheck/prepcheck/native/internal/rt"
	"github.com/prepcheck/prepcheck/outcome"
)

// session is an instance of a compiled unit, with a memory that its programs use in turn.
type session struct {
	ctx context.Context
	*compiledUnit
	store    *wasmtime.Store
	memory   *wasmtime.Memory
	instance *wasmtime.Instance

	running  *run
	input    []byte
	report   *native.Report
	writeErr error
}

// newSession returns nil and the reason, if the unit cannot be set up.
func newSession(ctx context.Context, unit *compiledUnit) (*session, outcome.Outcome) {
	s := &session{ctx: ctx, compiledUnit: unit, store: wasmtime.NewStore(unit.engine())}
	s.store.SetEpochDeadline(1)
	err := s.link()
	if err != nil {
		s.store.Close()
		return nil, outcome.Outcome{End: outcome.Unavailable, Detail: "Wasmtime cannot set up its memory: " + oneLine(err)}
	}
	return s, outcome.Outcome{}
}

// withoutBacktrace leaves out the Rust stack that $RUST_BACKTRACE adds to an error.
func withoutBacktrace(err error) string {
	message, _, _ := strings.Cut(err.Error(), "Stack backtrace:")
	return strings.TrimSpace(message)
}

func oneLine(err error) string { return strings.Join(strings.Fields(withoutBacktrace(err)), " ") }

func (s *session) link() error {
	pages := uint32(firstPages + len(s.data)>>16)
	memoryType, err := wasmtime.NewMemoryType(pages, false, 0, false)
	if err != nil {
		return err
	}
	s.memory, err = wasmtime.NewMemory(s.store, memoryType)
	if err != nil {
		return err
	}
	var library *wasmtime.Instance
	if s.shared != nil {
		library, err = s.instantiate(s.shared, nil)
	}
	if err == nil {
		s.instance, err = s.instantiate(s.own, library)
	}
	return err
}

// instantiate links a module to the memory, the host and the shared runtime.
func (s *session) instantiate(m *compiledModule, library *wasmtime.Instance) (*wasmtime.Instance, error) {
	hosts := map[string]func(args []int64) int64{
		"hostWrite": s.write, "hostInput": s.giveInput, "hostFloatText": s.floatText, "hostInterrupted": s.interrupted, "hostEnd": s.end,
	}
	externs := []wasmtime.AsExtern{s.memory}
	for _, f := range m.imports {
		if f.Host {
			externs = append(externs, s.hostFunc(f, hosts[f.Name]))
		} else {
			externs = append(externs, library.GetFunc(s.store, f.Name))
		}
	}
	return wasmtime.NewInstance(s.store, m.module, externs)
}

func (s *session) hostFunc(f *lir.Func, call func([]int64) int64) *wasmtime.Func {
	word := []*wasmtime.ValType{wasmtime.NewValType(wasmtime.KindI64)}
	signature := wasmtime.NewFuncType(slices.Repeat(word, f.NumParams), word[:f.NumResults])
	return wasmtime.NewFunc(s.store, signature, func(_ *wasmtime.Caller, values []wasmtime.Val) ([]wasmtime.Val, *wasmtime.Trap) {
		args := make([]int64, len(values))
		for i, value := range values {
			args[i] = value.I64()
		}
		return []wasmtime.Val{wasmtime.ValI64(call(args))}[:f.NumResults], nil
	})
}

// bytes returns a part of the memory, cut short if wrong code points outside it.
func (s *session) bytes(at, n int64) []byte {
	memory := s.memory.UnsafeData(s.store)
	at = min(max(at, 0), int64(len(memory)))
	return memory[at:][:min(max(n, 0), int64(len(memory))-at)]
}

func (s *session) write(args []int64) int64 {
	r, printed := s.running, s.bytes(args[1], args[2])
	r.printed += int64(len(printed))
	stream, kept := r.Stdout, &r.result.Output
	if args[0] == rt.StandardError {
		stream, kept = r.Stderr, &r.result.Errors
	}
	if stream == nil {
		*kept = append(*kept, printed...)
	} else {
		_, s.writeErr = stream.Write(printed)
	}
	if s.writeErr != nil {
		return -1
	}
	return native.OutputChunk(r.Stdout)
}

func (s *session) giveInput(args []int64) int64 {
	copy(s.bytes(args[0], int64(len(s.input))), s.input)
	return 0
}

func (s *session) floatText(args []int64) int64 {
	x := math.Float64frombits(uint64(args[1]))
	text := floattext.Of(x)
	return int64(copy(s.bytes(args[0], int64(len(text))), text))
}

func (s *session) interrupted([]int64) int64 {
	if s.ctx.Err() != nil {
		return 1
	}
	return 0
}

func (s *session) end(args []int64) int64 {
	s.report = &native.Report{End: args[0], Trap: args[1], Bytes: slices.Clone(s.bytes(args[2], args[3])), Trace: slices.Clone(s.bytes(args[4], args[5]))}
	return 0
}

// execute reports whether the run gave up.
func (s *session) execute(r *run, program *native.Program) bool {
	var refusal outcome.Outcome
	s.input, refusal = program.Input(r.Setup)
	if s.input == nil {
		r.result.Outcome = refusal
		return false
	}
	s.running, s.report, s.writeErr = r, nil, nil
	memory := s.memory.UnsafeData(s.store)
	binary.LittleEndian.PutUint64(memory[memoryStartAt:], uint64(dataAt+copy(memory[dataAt:], s.data)+15)&^15)
	if s.options.Fuel {
		_ = s.store.SetFuel(math.MaxInt64) // fails only on an engine without fuel
	}
	start, alarms := s.instance.GetFunc(s.store, program.Start.Name), s.alarms.Load()
	callOff := s.watch(r.Limits.Steps)
	runtime.LockOSThread()
	began := threadTime()
	_, err := start.Call(s.store, r.printed, r.Limits.Steps, r.Limits.Memory, r.Limits.Output, int64(len(s.input)))
	r.result.CPUTime += threadTime() - began
	runtime.UnlockOSThread()
	if s.options.Fuel {
		left, _ := s.store.GetFuel()
		r.result.Fuel += math.MaxInt64 - left
	}
	inTime := callOff()
	if s.report == nil && !inTime {
		err = errors.New("it ran for far longer than its steps allow")
	} else if s.report == nil && s.alarms.Load() != alarms {
		return s.execute(r, program) // another run's alarm stops every run on the engine
	}
	// The fuel of two runs would not compare with that of one.
	if s.report != nil && s.report.GaveUp() || overflowedStack(err) && program.Tier != native.Frugal && !s.options.Fuel {
		r.result.GaveUp = true
		return true
	}
	ended := s.ending(program, err)
	ended.Output, ended.Errors = r.result.Output, r.result.Errors
	ended.Ran = program.LinesRun(s.bytes(dataAt, int64(len(s.data))))
	r.result.Outcome = ended
	return false
}

// watch sets the watchdog, and returns a function that calls it off and reports whether that was in time.
func (s *session) watch(steps int64) func() bool {
	const patience, perStep = 20 * time.Second, 100 * time.Nanosecond
	s.store.SetEpochDeadline(1)
	if !s.options.Watchdog || steps == 0 {
		return func() bool { return true }
	}
	return time.AfterFunc(patience+time.Duration(min(steps, 1<<40))*perStep, func() {
		s.alarms.Add(1)
		s.engine().IncrementEpoch()
	}).Stop
}

func overflowedStack(err error) bool {
	var trap *wasmtime.Trap
	return errors.As(err, &trap) && trap.Code() != nil && *trap.Code() == wasmtime.StackOverflow
}

func (s *session) ending(program *native.Program, err error) outcome.Outcome {
	switch {
	case s.writeErr != nil:
		return outcome.Outcome{End: outcome.Interrupted, Detail: s.writeErr.Error()}
	case s.report != nil:
		return program.Outcome(*s.report)
	case err == nil:
		return native.Fault("the run ended without a report")
	case overflowedStack(err):
		return outcome.Outcome{End: outcome.Unavailable, Detail: "its calls are too deep and too large for Wasmtime's stack"}
	}
	message := withoutBacktrace(err)
	return native.Fault(strings.TrimSpace(message[strings.LastIndexByte(message, '\n')+1:]))
}

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // this clock always exists
	return time.Duration(now.Nano())
}
