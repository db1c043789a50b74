// Package loader owns the life of classes: it loads, defines, links, resolves, initialises and unloads them, and keeps
// the registry of classes, loaders and modules, and the metadata area. The rules that need no thread are in
// package class.
//
// A function that takes a thread may run Java code, reach a safepoint and throw, unless it says otherwise. Those that
// take none do neither.
package loader
