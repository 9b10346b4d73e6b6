// Package installation decides what belongs to each installation of an application: its objects, the snapshots that
// it keeps, and the one that a rollback means. Its functions read no clock and no cluster.
package installation
