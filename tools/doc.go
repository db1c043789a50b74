// Package tools has a package for each diagnostic tool and for what they share. Its own tests
// drive the real binaries against HotSpot and against the attach server on a fake VM.
package tools
