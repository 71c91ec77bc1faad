package fuzz

import (
	"fmt"
	"iter"
	"slices"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/gen"
	"github.com/prepcheck/prepcheck/gen/hakogen"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/program/constructs"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
)

// written is the source of a compiler's campaign. Each epoch mostly does without the
// combinations that the earlier ones found, so that common bugs do not bury rare ones.
type written struct {
	*generated
	next uint64 // the index of the next program
}

// The first epochs are short, as there is most to learn then.
const firstEpoch, longestEpoch = 8, 128

func (w *written) NextEpoch() iter.Seq[pipeline.Batch] {
	shards := max(w.Shards, 1)
	w.next = max(w.next, w.Shard%shards)
	var indexes []uint64
	size := int(min(firstEpoch+w.next/shards/4, longestEpoch))
	for ; len(indexes) < size && (w.Count == 0 || w.next < w.Count); w.next += shards {
		indexes = append(indexes, w.next)
	}
	if len(indexes) == 0 {
		return nil
	}
	var lessons []pipeline.Lesson
	if !w.Fixed {
		lessons = w.Lessons()
	}
	// A batch is compiled to native code together, which is cheaper, but each worker needs a few batches.
	batchSize := min(max(size/(4*max(w.Jobs, 1)), 1), stretch)
	return func(yield func(pipeline.Batch) bool) {
		for part := range slices.Chunk(indexes, batchSize) {
			if !yield(pipeline.Batch{Checker: w.quick, Programs: func() []pipeline.Program { return w.write(part, lessons) }}) {
				return
			}
		}
	}
}

func (w *written) write(indexes []uint64, lessons []pipeline.Lesson) []pipeline.Program {
	var programs []pipeline.Program
	for _, index := range indexes {
		options := SourceOptions(w.Generator)
		options.Avoid = avoiding(lessons, gen.Seed(^w.Seed, index))
		source, m, err := compiler.FromTree(hakogen.Generate(gen.Seed(w.Seed, index), options))
		if err != nil {
			panic(fmt.Sprintf("program %d of seed %d is not valid: %v", index, w.Seed, err))
		}
		name := fmt.Sprintf("program %d of seed %d", index, w.Seed)
		programs = append(programs, pipeline.Program{Case: check.Case{Before: m, Source: source}, Name: name, Index: &index})
	}
	return programs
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
	source := hakogen.Options{Depth: min(options.Depth, hakogen.DefaultDepth)}
	if options.Size > 0 {
		source.Sections = max(options.Size*hakogen.DefaultSections/gen.DefaultSize, 1)
	}
	return source
}
