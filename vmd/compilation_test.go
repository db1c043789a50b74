package vmd

import (
	"testing"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/jit"
	"govm/vmd/flags"
)

// FuzzCompileCommand checks that no later command takes back what an earlier one has chosen.
func FuzzCompileCommand(f *testing.F) {
	f.Add("quiet\ndontinline java/lang/String index*")
	f.Add("exclude,a.[::b")
	openConsole(&flags.Values{})
	chosen := &class.Method{Class: &class.Class{Name: "a/B"}, Member: &classfile.Member{Name: "run"}}
	f.Fuzz(func(t *testing.T, commands string) {
		var options jit.Options
		if applyCommands(&options, "exclude,a.B::r*\n"+commands) == nil && !options.Excluded(chosen) {
			t.Errorf("%q undoes the command before it", commands)
		}
	})
}
