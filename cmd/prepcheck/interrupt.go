package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

var errInterrupted = errors.New("interrupted")

// interruptible returns a context that Ctrl-C ends, so that a command can sum up
// and end its children. A second Ctrl-C ends the program at once, and so does
// the end of a grace period, as a compiler at work cannot be interrupted.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		signal.Stop(signals)
		cancel(errInterrupted)
		const grace = 10 * time.Second
		time.Sleep(grace)
		warn("interrupted, and not done summing up after %s", grace)
		os.Exit(exitInconclusive)
	}()
	return ctx
}
