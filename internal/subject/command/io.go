package command

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// cappedBuffer keeps what is written, up to a limit. It keeps it in pieces, as one growing slice would take several times the limit.
type cappedBuffer struct {
	pieces      [][]byte
	size, limit int64
	overflow    func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	kept := min(int64(len(p)), b.limit-b.size)
	if kept > 0 {
		b.pieces, b.size = append(b.pieces, bytes.Clone(p[:kept])), b.size+kept
	}
	if kept < int64(len(p)) {
		b.overflow()
	}
	return len(p), nil
}

func (b *cappedBuffer) bytes() []byte { return bytes.Join(b.pieces, nil) }

// watchSize calls overflow if a file grows past the limit before ctx ends. Else a flood could fill the disk.
func watchSize(ctx context.Context, path string, limit int64, overflow func()) {
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			info, err := os.Stat(path)
			if err == nil && info.Size() > limit {
				overflow()
			}
		}
	}
}

// excerpt keeps the start and the end of what is written.
type excerpt struct {
	mutex      sync.Mutex
	start, end []byte
	skipped    bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	n := min(len(p), keptStderr-len(e.start))
	e.start, e.end = append(e.start, p[:n]...), append(e.end, p[n:]...)
	extra := len(e.end) - keptStderr
	if extra > 0 {
		e.end, e.skipped = e.end[:copy(e.end, e.end[extra:])], true
	}
	return len(p), nil
}

// String returns the text so far, and starts afresh.
func (e *excerpt) String() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	gap := ""
	if e.skipped {
		gap = "\n…\n"
	}
	text := string(e.start) + gap + string(e.end)
	e.start, e.end, e.skipped = nil, nil, false
	return strings.ToValidUTF8(text, "\uFFFD")
}

// scratch is a temporary folder with a command's input file, and a place for its output.
type scratch struct{ dir, in, out string }

func newScratch(input []byte) (scratch, error) {
	dir, err := os.MkdirTemp("", "prepcheck-")
	if err != nil {
		return scratch{}, err
	}
	s := scratch{dir, filepath.Join(dir, "program.json"), filepath.Join(dir, "optimized.json")}
	err = os.WriteFile(s.in, input, 0o600)
	if err != nil {
		s.remove()
	}
	return s, err
}

func (s scratch) remove() { _ = os.RemoveAll(s.dir) }
