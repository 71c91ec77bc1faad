package command

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/prepcheck/prepcheck/internal/base/child"
)

// server is a long-lived optimizer process.
type server struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	pipe    *os.File
	stdout  *bufio.Reader
	stderr  excerpt
}

// takeIdle returns a process that has answered before, or nil.
func (o *Optimizer) takeIdle() *server {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	n := len(o.idle)
	if n == 0 {
		return nil
	}
	s := o.idle[n-1]
	o.idle = o.idle[:n-1]
	return s
}

func (o *Optimizer) startServer() (*server, error) {
	// A pipe of our own, unlike exec's, can be closed to end a read that a child would keep waiting.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }()
	s := &server{process: o.process(context.Background(), o.words), pipe: reader, stdout: bufio.NewReaderSize(reader, 64<<10)}
	s.process.Stdout, s.process.Stderr = writer, &s.stderr
	s.stdin, err = s.process.StdinPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		_ = reader.Close()
		return nil, o.cannotStart(err)
	}
	return s, nil
}

func (s *server) stop() {
	_ = child.KillGroup(s.process)
	_ = s.process.Wait()
	_ = s.pipe.Close()
}

// Close ends the persistent processes.
func (o *Optimizer) Close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, s := range o.idle {
		s.stop()
	}
	o.idle = nil
}

// askServer sends a module as one line, and reads one line back. After any failure, the next module gets a new process.
func (o *Optimizer) askServer(ctx context.Context, s *server, input []byte) (Result, error) {
	timeout, mostOutput := o.limits(ctx)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errTimeout)
	defer cancel()
	keepWaiting := context.AfterFunc(ctx, func() { _ = s.pipe.SetReadDeadline(time.Now()) })
	// JSON has line breaks only between its tokens, where a space does as well.
	line := append(bytes.ReplaceAll(bytes.ReplaceAll(bytes.TrimSpace(input), []byte("\r"), nil), []byte("\n"), []byte(" ")), '\n')
	go func() { _, _ = s.stdin.Write(line) }() // a process that does not read it fails to answer
	answer, err := s.readLine(mostOutput)
	if keepWaiting() && err == nil {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.idle = append(o.idle, s)
		return Result{Stdout: answer, Stderr: s.stderr.String()}, nil
	}
	s.stop()
	if errors.Is(err, io.EOF) {
		return Result{Stderr: s.stderr.String(), Status: -1, Ending: s.process.ProcessState.String() + " before it answered"}, nil
	}
	return Result{}, o.failure(cmp.Or(context.Cause(ctx), err), s.stderr.String())
}

func (s *server) readLine(limit int64) ([]byte, error) {
	flooded := false
	line := cappedBuffer{limit: limit, overflow: func() { flooded = true }}
	for {
		part, err := s.stdout.ReadSlice('\n')
		_, _ = line.Write(part)
		if flooded {
			return nil, errFlood
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.bytes(), err
		}
	}
}
