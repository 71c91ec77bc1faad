package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

func corpusCommand() *cobra.Command {
	var dir string
	c := &cobra.Command{
		Use:   "corpus",
		Short: "Keep findings as regression cases",
		Long:  "Keep findings and other programs in a folder of your own. check, verify and the Go API replay such a folder too.",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.PersistentFlags().StringVar(&dir, "dir", "prepcheck-corpus", "the `folder` of cases")
	var replayer fileChecker
	replay := &cobra.Command{
		Use: "replay", Short: "Check every case", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return replayer.run([]string{dir}) },
	}
	replayer.register(replay)
	c.AddCommand(&cobra.Command{
		Use: "add PATH...", Short: "Add findings, folders of them, or files of MIR", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error { return addCases(dir, paths) },
	}, &cobra.Command{
		Use: "list", Short: "List the cases", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return listCases(dir) },
	}, replay)
	return c
}

func readCases(path string) ([]*corpus.Finding, error) {
	entries := []corpus.Entry{{Path: path}}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		entries, err = corpus.Find(path)
		if err != nil {
			return nil, err
		}
	}
	cases := make([]*corpus.Finding, len(entries))
	for i, entry := range entries {
		var err error
		cases[i], err = entry.Finding(mir.DefaultMaxFileSize)
		if err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func addCases(dir string, paths []string) error {
	for _, path := range paths {
		cases, err := readCases(path)
		if err != nil {
			return err
		}
		for _, added := range cases {
			added.Reproduce = "" // it names the folder that the finding came from
			err := added.Save(dir)
			if err != nil {
				return err
			}
			err = say("added " + added.Folder() + "\n")
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func listCases(dir string) error {
	cases, err := readCases(dir)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, listed := range cases {
		rows = append(rows, []string{listed.Program, report.Count(listed.Before.Size(), "instruction"), report.Title(listed), listed.Origin})
	}
	return say(report.Table(rows))
}
