package store

import (
	"testing"

	"govm/internal/cachedir"
	"govm/internal/must"
)

func TestNotesReachOnlyLaterRunsOfTheSameShape(t *testing.T) {
	t.Setenv(cachedir.Variable, t.TempDir()+"/cache")
	run := func(shaping string) *Store {
		return &Store{
			Dir:      must.Get(cachedir.Find()),
			Identity: func() (string, error) { return "build", nil },
			Shaping:  func() string { return shaping },
		}
	}
	notesOn := func(s *Store, file string) Notes {
		for s.IsShortRun() {
			if _, areKept := s.NotesOn([]byte(file)); areKept {
				t.Fatal("a short run has opened the store")
			}
			s.CountSample()
		}
		notes, _ := s.NotesOn([]byte(file))
		return notes
	}
	isVerdict := func(content []byte) bool { return string(content) == "verdict" }

	first := run("one")
	notesOn(first, "file").Offer([]byte("verdict"))
	first.WriteNotes()
	if !notesOn(run("one"), "file").Any(isVerdict) {
		t.Error("the note is lost")
	}
	if notesOn(run("one"), "other file").Any(isVerdict) || notesOn(run("two"), "file").Any(isVerdict) {
		t.Error("the note has strayed")
	}
}
