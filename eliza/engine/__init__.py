"""The stages of a turn. A file imports only those above it here.

What all stages share:
    words, state, trace

Weizenbaum's program, complete and with nothing modern in it:
    directory       the hashed keyword directory
    scan            looks words up, substitutes, and cuts the text into clauses
    keystack
    decomposition
    reassembly
    memory
    keywords        an entry's rules, made ready to run
    interpreter     the algorithm: start here

What a script with settings may add:
    alike, forms, tables, word_lists, vocabulary, lexicon     what the script says about a typed word
    phrases         the one phrase matcher, which the next stages use
    locks
    rewrites
    compounds       phrases as keywords, members of classes and delimiters
    slips, totals, cues
    stretching      decomposition where an element takes a phrase, or an emoji is passed over
    effects         guards and effects, by key
    shortlist       the rules of an entry that are worth matching
    wording         reassembly with case, punctuation, slots and choices
    machine         all of these, built once for a script

A turn, as the interpreter with one concern added at a time:
    budget          every turn ends
    dialogue        guards and effects
    turn            the order of the stages
    tracing

The doors:
    conversation, reflection, inquiry
"""
