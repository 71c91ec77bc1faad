// Package relay hands a panic from a goroutine to the one that waits for it, where it can be reported. Left alone, it would end the process.
package relay

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Panic is what a goroutine panicked with, and where.
type Panic struct{ Message, Stack string }

// Describe turns a result of recover into a Panic. It must be called before the stack unwinds.
func Describe(panicked any) Panic {
	relayed, ok := panicked.(Panic)
	if ok {
		return relayed
	}
	return Panic{Message: fmt.Sprint(panicked), Stack: string(debug.Stack())}
}

// Group is a sync.WaitGroup whose Wait panics if one of its goroutines did.
type Group struct {
	running sync.WaitGroup
	first   sync.Once
	failure *Panic
}

// Go runs a function in a new goroutine.
func (g *Group) Go(do func()) {
	g.running.Go(func() {
		defer g.catch()
		do()
	})
}

func (g *Group) catch() {
	panicked := recover()
	if panicked != nil {
		failure := Describe(panicked)
		g.first.Do(func() { g.failure = &failure })
	}
}

// Wait waits for all goroutines.
func (g *Group) Wait() {
	g.running.Wait()
	if g.failure != nil {
		panic(*g.failure)
	}
}
