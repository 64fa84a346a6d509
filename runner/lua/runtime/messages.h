// Plain data: states, views and events.
#pragma once

#include "runner/lua/runtime/runtime.h"

// Gives up unless the state is what the interpreter could pack.
void rt_check_state(Runtime *rt, RtValue state);

// Notes what need not be checked again of one of the game's tables in the image.
void rt_inspect_loaded(Runtime *rt, RtTable *table);

// Sets `small_message`, from the limit on memory and the longest text.
void rt_bound_messages(Runtime *rt);

// `view.legal`: the given list of actions, or a sorted one.
RtValue rt_check_actions(Runtime *rt, RtValue given);

// The same for a t:ask of this seat, less what the seat's bans cover. The fields may be anything.
RtValue rt_offer(Runtime *rt, int seat, RtValue given, RtValue fields);

// The running side owns the copy.
RtValue rt_copy_data(Runtime *rt, RtValue value, bool deeply);

// Gives up unless a view or an event is plain data, and says whether a bot can be lent it.
bool rt_check_message(Runtime *rt, RtValue message);

Scalar rt_as_scalar(const Runtime *rt, RtValue value);
void rt_pack(Runtime *rt, RtValue value, GString *bytes); // appends plain data
char *rt_json(Runtime *rt, RtValue value);                // to free; null for anything else

// Each is good until the next call of either. The fields may be nil.
ScriptView rt_pack_view(Runtime *rt, const RtTable *legal, RtValue fields);
ScriptEvent rt_pack_event(Runtime *rt, RtValue event);
