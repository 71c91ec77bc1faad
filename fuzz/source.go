package fuzz

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/gen/hakogen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/campaign/search/source"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
)

// written is the source of a compiler's campaign. Each epoch mostly does without the
// combinations that the earlier ones found, so that common bugs do not bury rare ones.
type written struct {
	*generated
	next uint64 // the index of the next program

	small *source.Search
	// pending holds this epoch's programs that Learn has not had yet, in order.
	pending []sourceTurn
}

// sourceTurn is a program to write. Its candidate is set once the search has made it.
type sourceTurn struct {
	index     uint64
	candidate *source.Candidate
}

// compilerShare is the search's share of a compiler's programs, in percent. The rest of the language is only in the generator's.
const compilerShare = 30

func newWritten(g *generated) *written {
	return &written{generated: g, small: source.New(g.Generator)}
}

// The first epochs are short, as there is most to learn then.
const firstEpoch, longestEpoch = 8, 128

func (w *written) NextEpoch() iter.Seq[pipeline.Batch] {
	shards := max(w.Shards, 1)
	w.next = max(w.next, w.Shard%shards)
	w.small.EndEpoch()
	var turns []sourceTurn
	size := int(min(firstEpoch+w.next/shards/4, longestEpoch))
	for ; len(turns) < size && (w.Count == 0 || w.next < w.Count); w.next += shards {
		turns = append(turns, sourceTurn{index: w.next})
	}
	if len(turns) == 0 {
		return nil
	}
	w.pending = turns
	var lessons []pipeline.Lesson
	if !w.Fixed {
		lessons = w.Lessons()
	}
	// A batch is compiled to native code together, which is cheaper, but each worker needs a few batches.
	batchSize := min(max(size/(4*max(w.Jobs, 1)), 1), stretch)
	return func(yield func(pipeline.Batch) bool) {
		for part := range slices.Chunk(turns, batchSize) {
			if !yield(pipeline.Batch{Checker: w.quick, Programs: func() []pipeline.Program { return w.write(part, lessons) }}) {
				return
			}
		}
	}
}

func (w *written) write(turns []sourceTurn, lessons []pipeline.Lesson) []pipeline.Program {
	var programs []pipeline.Program
	for i := range turns {
		file, name := w.compose(&turns[i], avoiding(lessons, gen.Seed(^w.Seed, turns[i].index)))
		text, m, err := compiler.FromTree(file)
		if err != nil {
			panic(fmt.Sprintf("%s is not valid: %v", name, err))
		}
		programs = append(programs, pipeline.Program{Case: check.Case{Before: m, Source: text}, Name: name, Index: &turns[i].index})
	}
	return programs
}

// compose returns a turn's program and its name. The generator takes the turns for which the search finds nothing.
func (w *written) compose(t *sourceTurn, avoid func(*hako.File) bool) (*hako.File, string) {
	if w.isSmall(t.index) {
		t.candidate = w.small.Propose(w.ctx, gen.Seed(w.Seed, t.index), avoid)
	}
	if t.candidate != nil {
		return t.candidate.File, fmt.Sprintf("program %d of the search with seed %d", t.index, w.Seed)
	}
	options := SourceOptions(w.Generator)
	options.Avoid = avoid
	return hakogen.Generate(gen.Seed(w.Seed, t.index), options), fmt.Sprintf("program %d of seed %d", t.index, w.Seed)
}

// isSmall says whether the search is asked for the program with that index.
func (w *written) isSmall(index uint64) bool {
	turn, percent := index/max(w.Shards, 1), uint64(max(w.Search, 0))
	if w.Search == 0 && turn >= opening && cmp.Or(w.Generator.Size, gen.DefaultSize) == gen.DefaultSize {
		percent = compilerShare
	}
	return isInShare(turn, percent)
}

// Learn tells a gate's search nothing, so that its programs are the same for any compiler, and need no recording.
func (w *written) Learn(checked *pipeline.Checked) {
	w.generated.Learn(checked)
	candidate := w.pending[0].candidate
	w.pending = w.pending[1:]
	if candidate == nil || w.Fixed {
		return
	}
	w.small.Learn(candidate, checked.Results[0])
	if w.Stats != nil {
		w.Stats.Searched, w.Stats.Kinds, w.Stats.LastNewKind = w.small.Programs, w.small.Kinds, w.small.LastNew
	}
}

// avoiding picks the combinations that one program does without. The surer one is to fail, the likelier it is picked:
// of the programs that would have had it, about one in fifty is still to fail by it.
func avoiding(lessons []pipeline.Lesson, choices gen.Source) func(*hako.File) bool {
	tolerated := 2 / float64(1+choices.Intn(100))
	var avoided []constructs.Combination
	for _, lesson := range lessons {
		if lesson.FailureRate() > tolerated {
			avoided = append(avoided, lesson.Combination)
		}
	}
	if len(avoided) == 0 {
		return nil
	}
	return func(file *hako.File) bool { return slices.ContainsFunc(avoided, constructs.Of(file).Contains) }
}

// SourceOptions returns the options for source that stand for a size and a depth of MIR.
func SourceOptions(options gen.Options) hakogen.Options {
	sized := hakogen.Options{Depth: min(options.Depth, hakogen.DefaultDepth)}
	if options.Size > 0 {
		sized.Sections = max(options.Size*hakogen.DefaultSections/gen.DefaultSize, 1)
	}
	return sized
}
