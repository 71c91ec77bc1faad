package fuzz

import (
	"fmt"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/native"
	"github.com/prepcheck/prepcheck/native/cc"
	"github.com/prepcheck/prepcheck/native/wasm"
	"github.com/prepcheck/prepcheck/outcome"
)

// EngineName names an engine.
type EngineName string

// The engines.
const (
	Interp EngineName = "interp"
	Wasm   EngineName = "wasm"
	CC     EngineName = "cc"
)

// Check reports a name that is no engine's, or an engine that this machine cannot run.
func (name EngineName) Check() error {
	switch name {
	case Interp, Wasm:
		return nil
	case CC:
		_, err := cc.FindCompiler()
		return err
	}
	return fmt.Errorf("no engine named %q: choose from interp, wasm, cc", name)
}

// Native returns the engine with these options, or nil for the interpreter.
func (name EngineName) Native(options wasm.Options) outcome.Engine {
	switch name {
	case Wasm:
		return wasm.New(options)
	case CC:
		return cc.Engine{Options: options.Options}
	default:
		return nil
	}
}

// NewMeter returns what the perf check counts with. Its code assumes nothing,
// because a speculative run that gives up would be counted twice.
func NewMeter() check.Meter {
	return wasm.New(wasm.Options{Options: native.Options{Tier: native.General}, Fuel: true})
}
