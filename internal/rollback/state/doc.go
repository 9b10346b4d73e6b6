// Package state decides how a rollback moves between its states. Its functions read no clock and no cluster.
//
// Three components write a rollback's record, in the Application's status:
//
//	Transition                                  Component             Function
//	none        -> pending                      API server            CheckIdle, Append
//	pending     -> aborted                      API server            Abort
//	pending     -> in_progress                  discovery             Start
//	pending     -> failed                       discovery             FailToStart
//	in_progress -> success, failed or aborted   rollback controller   Conclude, Commit
//
// Discovery starts the rollback, because one status write must both list the snapshot of the state before it and
// set in_progress. Discovery then records nothing in that namespace until the rollback ends, so all its writes make
// one generation.
//
// A hold outlasts the rollback that created it:
//
//	none        -> held                         rollback controller   ExtendHold
//	held        -> held, with fewer objects     rollback controller   SplitHold
//	held        -> resuming                     API server            Resume
//	resuming    -> none, or held elsewhere      rollback controller   FinishResume
package state
