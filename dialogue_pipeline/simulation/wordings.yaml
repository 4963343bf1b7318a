# What simulated users say, in model-written English that fits any domain. (a|b|) is a choice.
# Each kind has patterns for training. Lines of "--" set off those of the dev split, and then those of the test split.
#
# {noun} what a row is called   {label} a slot   {value} its value   {amount} a number with its unit
# {is} "serves thai food"   {be} "serve thai food"   {being} "serving thai food"   {verb} "serve"
#
# A wish can stand before the noun (.before), after it (.after) or alone (.alone).

frame:
  - (i'm|i am|we're|we are|) looking for (a|an|a|some) {wish}
  - (i|we) (want|need|would like|'d like|am after|prefer|would prefer|fancy) (a|an|a|) {wish}
  - (i|we) (want|need|would like|'d like|am trying|am hoping) to (find|get|book|try|see) (a|an) {wish}
  - (can|could|would|will) you (please|) (find|find me|suggest|recommend|show me|help me find|get me|give me) (a|an) {wish}
  - (please|) (find|find me|show me|get me|give me|search for|look for|list|recommend|suggest) (a|an|) {wish}
  - (do you have|have you got|do you know|do you know of|is there|are there|got) (a|an|any|a) {wish}
  - (a|an|) {wish} (please|)
  - (a|an|) {wish}
  - (how about|what about|then how about|ok how about|let's try|let's go with|maybe) (a|an|) {wish} (instead|then||)
  - (can|could|may) i (get|have|find) (a|an) {wish}
  - (tell me about|i need information on|what is|which is|where can i find|help me find) (a|an|a good|a nice) {wish}
  - (are there any other|is there another|do you have another|any other|i still want a|i'm interested in a) {wish}
  - "{patter} (a|an|some|) {wish}"
  - "{patter} (a|an|some|) {wish} {patter}"
  - (i'm in the market for|my friend wants|i have been hunting for) a {wish}
  - (point me to|dig up|line up) a {wish} (for me|)
  - a {wish} (would be ideal|is what i had in mind|would suit us)
  - "--"
  - (my colleague is after|we had our hearts set on|what i'm hoping for is) a {wish}
  - (kindly locate|sort me out with|any chance of) a {wish}
  - a {wish} (is the plan|would be perfect)
  - "--"
  - (my parents are asking for|we've been searching for|the idea is to find) a {wish}
  - (please track down|hook me up with|any ideas for) a {wish}
  - a {wish} (is what we're after|would be just the job)
noun:
  - "{noun}"
  - "{noun}"
  - "{noun}"
  - "{noun}s"
  - (one|place|option|thing|one|venue)
  - (nice|good|great|decent) ({noun}|place)
  - "{spare}"
  - "{noun} (with a|with a|near the|by the|with a nice) {stray}"
  - "{noun} (in the|in that|in the same|in this|of that|with the same) {spare}"
something:
  - (i want|i need|i'd like|i'm looking for|find me|show me|do you have|is there|how about|what about||) (something|anything|somewhere|one) {wish}
  - (dig up|we were hoping for) something {wish}
  - "--"
  - (kindly locate|i was picturing) something {wish}
  - "--"
  - (please track down|i've been wanting) something {wish}
join:
  - (and|,|, and|.|)
  - (,|and)
value.before:
  - "{value}"
  - "{value}"
  - "{value}"
  - "{value} {label}"
value.after:
  - (that|which) {is}
  - "{being}"
  - "{being}"
  - (with|in|for|in the|with a|of|from|on the) {value} ({label}|)
  - (with|in|for) (the|a|) {label} (of|) {value}
  - (where the|whose) {label} is {value}
  - (and it should|and it must|that should|and it has to) {be}
  - (that is|that's|that has) {value}
  - (as long as it|provided it|but only if it|providing it|given that it|{patter} it) {is}
  - "--"
  - (assuming it|so long as it) {is}
  - "--"
  - (on condition that it|but only if it) {is}
value.alone:
  - "{value}"
  - "{value}"
  - "{value} {label}"
  - "{value} {label}"
  - "{being}"
  - (the|) {value} ({label}|) (please|is fine|would be good|would be nice|sounds good|is ok|then|)
  - (how about|what about|and|try|let's try|maybe|i said|do you have|is there|are there any) (the|) {value} ({label}|) (instead|then||)
  - (i|we) (want|need|would like|'d like|prefer|would prefer|fancy|like|love|'ll take|'ll have|am looking for) (the|some||) {value} ({label}|) (please|instead||)
  - (it|the {noun}) (should|must|has to|needs to) {be}
  - (i want it to|i'd like it to|i need it to) {be}
  - (the|) {label} (should be|must be|is|has to be|:|) {value}
  - (actually|on second thought|sorry|wait|i changed my mind|) (make it|make that|change it to|switch to|change the {label} to|let's do) {value} (instead|)
  - (how about|what about|preferably|ideally|) {being}
  - (in|in the|for) {value} ({label}|)
  - (no ,|no ,|no|sorry ,|no no|) (i meant|i mean|i said|i asked for|i want) (the||) {value} ({label}||)
  - no , (the|in the|||) {value} ({label}|please|then|)
  - (i like|i love|i fancy|we enjoy|definitely|probably|perhaps|still|only|just|mostly|{noun}) {value}
  - "{patter} {value} ({label}|)"
  - "{patter} {being} ({patter}|)"
  - "{value} ({label}|) {patter}"
  - (let us say|put me down for|i would go for) {value}
  - as for the {label} , {value}
  - "{value} (suits me|would do nicely)"
  - "--"
  - (my vote goes to|i'm leaning towards|sign me up for) {value}
  - regarding the {label} , {value}
  - "{value} (is my pick|should work)"
  - "--"
  - (i've settled on|i'm in favour of|we'll opt for) {value}
  - when it comes to the {label} , {value}
  - "{value} (gets my preference|works for us)"
value.bare:
  - "{value} ({label}||)"
name.alone:
  - "{value}"
  - (i'm looking for|i want|i need|find|show me|tell me about|do you know|do you have|what about|how about|look up|i'd like) {value} (please|)
  - (i'm looking for|i want|is there|find|do you have) (a|the) {noun} (called|named|by the name of) {value}
  - (can you tell me about|i need information on|what do you know about|i'd like to know about|details for) {value}
  - (it's called|the name is|i mean) {value}
  - (pull up|a friend mentioned|i heard good things about) {value}
  - "{patter} {value}"
  - "--"
  - (bring up|my neighbour raves about|i was pointed to) {value}
  - "--"
  - (check out|my cousin told me about|i was reading about) {value}
name.deny:
  - (not|anything but|i don't like|i don't want|i hate|other than|except) {value}
dontcare.raised:
  - (i|we|i really|) (don't|do not|don't really) (care|mind) (at all|much||)
  - (it|that|) (doesn't|does not|doesn't really) matter (to me||)
  - (any|anything|any one|any kind|any type|whatever|whichever|either|anywhere|any of them) (is fine|is ok|will do|would be fine|works|please||||)
  - (no preference|i have no preference|i'm not fussy|not important|i'm easy|surprise me|you choose|i'm flexible|all are fine)
  - (any|anything|don't care|not really|no , anything is fine)
  - ({patter}|||) {indifferent} ({patter}|||)
  - ({patter}|||) {indifferent} ({patter}|||)
  - "{indifferent}"
  - (i honestly don't mind which|it doesn't matter one bit|any at all suits me)
  - "--"
  - (i truly don't care which|that doesn't matter in the least|whichever you think best)
  - "--"
  - (i don't mind either way|it makes no difference to me|whichever one is easiest)
indifferent:
  - (i'm|i am|we're|we are|) (not|not too|not that|not very|never) (bothered|fussed|picky|choosy|particular|fussy)
  - (it|that|) (makes no|doesn't make any|doesn't make a|won't make much) difference
  - (i have|we have|i've got|) no (real|strong|special||) (preference|preferences|opinion|feelings|restrictions)
  - (i|we) (don't|do not) (really||) have (a|any) preference
  - (it's|that's|) (up to you|your choice|your call|all the same|irrelevant|not an issue|no concern|unimportant)
  - (you decide|you can pick|you choose|i leave that to you|i'm open|we are flexible|i'm indifferent)
  - (whatever|whichever|wherever) (you like|you have|you suggest|is going|works|is best|)
  - (i'd take|i'm fine with|i'm open to|happy with|just|) (any|anything|either|anywhere)
  - (nothing|none|no) (in particular|specific|particular)
  - (don't care|don't mind|doesn't matter|wouldn't mind|couldn't care less)
dontcare.after:
  - (in|with|at|of|serving) any {label}
  - regardless of (the|) {label}
dontcare.alone:
  - any {label} (is fine|is ok|will do|would be fine|works|please|||)
  - (in|with|how about|try|make it) any {label}
  - (i|we|) (don't|do not|don't really) (care|mind) (about|about the|about the|what|which|the) {label}
  - (the|) {label} (doesn't matter|does not matter|isn't important|is not important|is irrelevant|can be anything)
  - (it|) doesn't matter (what|which|about the) {label}
  - (no preference|i have no preference|i'm not fussy|i'm flexible) (on|about|for) (the|) {label}
  - (ok|then|please||) (drop|forget|forget about|ignore|remove|never mind|skip) (the|) {label} (then|)
  - (whatever|whichever|no matter the|no particular|no specific) {label}
  - (really any {label} suits me|i honestly don't mind the {label})
  - "{patter} any {label} ({patter}|)"
  - "{indifferent} (about|on|with|as to|when it comes to|) (the|the|) {label}"
  - (the|as for the|about the|) {label} (,|) {indifferent}
  - "{patter} don't (care about|mind) the {label}"
  - "--"
  - (frankly any {label} is acceptable|i truly don't care about the {label})
  - "--"
  - (i'd be happy with any {label}|the {label} makes no difference to me)
deny.before:
  - non {value}
deny.after:
  - (that is not|that isn't|but not|not|other than|except|except for|apart from) ({value}|{being})
  - (that doesn't|that does not) {be}
  - (without|with no|but no) {value} ({label}|)
deny.alone:
  - (but|just|definitely|||) not ({value}|{value}|{being}|{value} {label}|the {value}) (please|though||)
  - (something|somewhere) (other than|that's not) (the||) {value}
  - (anything|anywhere|anyone|any one|all) (but|except|other than|besides) (the|the|) {value}
  - (i|we) (don't|do not|really don't) (want|like|fancy|need) (the|any||) {value} ({label}|)
  - (i|we) (hate|dislike|can't stand|am sick of|'d rather not have|want to avoid) {value} ({label}|)
  - (it|the {noun}) (shouldn't|should not|must not|mustn't|can't|cannot) {be}
  - (avoid|exclude|skip|no more) {value} ({label}|) (please|)
  - no {value} ({label}|) (please|please|thanks|)
  - (certainly not {value}|i would not want {value}) ({label}|)
  - "{patter} (not|don't want|don't like|except|never|avoid|nothing) (in|in the|the|with|from|||) {value}"
  - (nothing|nowhere|never|nothing that is|no {noun}) ({value}|{being})
  - (stay|keep|) (away from|outside|outside of) (the|) {value} ({label}|)
  - (i|we) (don't|do not|wouldn't|never) want (it|one) to {be}
  - "--"
  - (absolutely not {value}|i really don't fancy {value}) ({label}|)
  - "--"
  - (preferably not {value}|i'm not keen on {value}) ({label}|)
apart.after:
  - (with|in|of) any {label} (but|except|other than|apart from) {value}
apart.alone:
  - (anything|any {label}|anywhere|whatever|any) (but|except|other than|apart from|besides|but not) (the||) {value}
  - (i don't care about the {label}|the {label} doesn't matter|i don't mind) (but not|as long as it's not|just not) {value}
  - (really anything except {value} suits me|any {label} at all , only not {value})
  - "--"
  - (frankly anything but {value} is acceptable|whichever {label} , except {value})
  - "--"
  - (i'm open to anything other than {value}|any {label} is good , just not {value})
yes.before:
  - "{label}"
yes.after:
  - (that|which) {is}
  - "{being}"
  - with (a|some||) {label}
  - (that has|that offers|that includes|including|that allows) {label}
  - (as long as it|provided it|but only if it|providing it|given that it|{patter} it) {is}
  - "--"
  - (assuming it|so long as it) {is}
  - "--"
  - (on condition that it|but only if it) {is}
yes.alone:
  - "{being}"
  - with (a||) {label} (please|)
  - (i|we) (need|want|would like|must have|require|also need|'ll need) (a||) {label}
  - (it|the {noun}) (should|must|has to|needs to) {be}
  - "{label} (is a must|is required|is essential|please|would be nice|is important|yes)"
  - (we really do need {label}|make sure it {is})
  - "{patter} (need|want|with) {label}"
  - "{patter} (only if it|one that|it must be one that) {is}"
  - (i want|i need|find|only) one that {is}
  - (it's no good|no deal|i won't book|we're not interested|forget it) unless it {is}
  - (it's|it is) (important|vital|essential|crucial) that it {is}
  - (i|we) (can't|cannot|couldn't) (do|go|live|manage) without {label}
  - "{label} {patter}"
  - "--"
  - (we can't do this unless it {is}|we absolutely need {label})
  - "--"
  - (it's important to me that it {is}|we definitely have to have {label})
yes.raised:
  - (yes|yeah|yep|sure) (please|i do|definitely||)
  - (definitely|i do|absolutely)
  - oh yes indeed
  - "--"
  - yes , very much so
  - "--"
  - yes , that would be great
no.before:
  - (non|no) {label}
no.after:
  - (that|which) {is}
  - "{being}"
  - (without|with no|and no|but no) {label}
  - without (a|any) {label}
  - (as long as it|provided it|but only if it|providing it|given that it|{patter} it) {is}
  - "--"
  - (assuming it|so long as it) {is}
  - "--"
  - (on condition that it|but only if it) {is}
no.alone:
  - "{being}"
  - (no|without|with no|not) {label} (please|)
  - no {label}
  - (i|we) (don't|do not) want (a|any|) {label}
  - (it|the {noun}) (should|must) {be}
  - (certainly no {label}|make sure it {is})
  - "{patter} (no|without) {label}"
  - (i want|i need|find|only) one that {is}
  - "--"
  - (absolutely no {label}|my pick is one that {is})
  - "--"
  - (strictly no {label}|i'm after one that {is})
needless.raised:
  - (no|nope|not really|no thanks|no need|not necessarily|no i don't)
needless.alone:
  - (i|we) (don't|do not) need (a|) {label}
  - "{label} (is not needed|isn't necessary|is optional)"
  - with or without {label}
number.before:
  - "{amount}"
number.after:
  - (with|that has|of|for|at|with exactly) {amount}
  - (that|which) {is}
  - (with|where) (a|the|) {label} (of|is|) {value}
number.alone:
  - (exactly|how about|what about|make it|i want|with|||) {amount} (please|instead||)
  - (it|the {noun}) (should|must|has to) {be}
  - (the|) {label} (should be|must be|is|of|) {value}
  - (let us say|put me down for) {amount}
  - "{patter} {amount} ({patter}|)"
  - (change it to|switch to|stick to|settle for|go with) {amount}
  - "--"
  - (my vote goes to|sign me up for) {amount}
  - "--"
  - (i've settled on|we'll opt for) {amount}
bound.after:
  - (with|for|that is|that has|at|costing|||) {limit} {amount}
  - (with|where) (a|the|) {label} (of|is|) {limit} {value}
  - (with|for|) {amount} {or}
bound.alone:
  - (with|for|something|how about|what about|make it|i want|i need|only||||) {limit} {amount} (please|instead||)
  - (it|the {noun}) (should|must|has to|needs to) (be|have) {limit} {amount}
  - (the|) {label} (should be|must be|is|of||) {limit} {value}
  - (with|i want|i need||) {amount} {or}
  - (let us say|keep it|i would go for) {limit} {amount}
  - "{patter} {limit} {amount} ({patter}|)"
  - "--"
  - (my limit is|i'm leaning towards|sign me up for) {limit} {amount}
  - "--"
  - (i'm aiming for|let's stick to|we'll opt for) {limit} {amount}
between.after:
  - (with|for|that is||) (between {value} and|from {value} to|{value} to) {amount}
between.alone:
  - (something|how about|it should be|||) (between {value} and|from {value} to|{value} to) {amount}
  - (the|) {label} (should be|) between {value} and {upper}
period.after:
  - ({label}|||) {period}
period.alone:
  - (something|how about|it should be|i want one|{label}||||) {period} (please|instead|||)
limit.under:
  - (under|under|below|less than|fewer than|lower than|cheaper than|before|shorter than|smaller than|lighter than|nothing as high as)
limit.atmost:
  - (at most|up to|no more than|not more than|max|maximum|a maximum of|not over|nothing over|within|no higher than|not above)
limit.over:
  - (over|over|above|more than|higher than|greater than|after|longer than|bigger than|better than|larger than)
limit.atleast:
  - (at least|at least|no less than|not less than|min|minimum|a minimum of|not under|no fewer than|not below|nothing under)
or.atmost:
  - (or less|or fewer|or under|or below|max|at most|tops|or cheaper)
or.atleast:
  - (or more|or above|or higher|or better|or over|plus|+|and up|minimum)
extreme.before:
  - "{value}"
extreme.after:
  - with the {value}
  - that is the {value}
extreme.alone:
  - (just|i want|i'd like|show me|give me|find|which is|what is|what's|how about|i'll take||) the {value} (one|{noun}|option||) (please|you have||)
  - "{value} (please|first|possible|)"
  - (let us say|put me down for) the {value} one
  - "{patter} the {value} ({patter}|)"
  - "--"
  - (my vote goes to|sign me up for) the {value} one
  - "--"
  - (i've settled on|we'll opt for) the {value} one
also:
  - (and|and also|also|plus) {wish}
  - "{wish} (too|as well|also)"
request:
  - (what is|what's|whats|what are) (the|its|their) {label} (please|||)
  - (can|could|may) i (have|get|know) (the|its|their) {label} (please|||)
  - (can|could|would) you (tell me|give me|send me) (the|its|their) {label}
  - (please|) (tell me|give me|send me|show me) (the|its|their) {label}
  - (i need|i want|i'd like|i would like|i'd like to know|i want to know|do you have|do you know) (the|its|their) {label}
  - (and|and the|the|and its|what about the|how about the|also the|||) {label} (please|?||)
  - (and|and the|the||) {label}
  - (what is|what's|can i have|) the {label} (of|for) (the|that|this) ({noun}|one|place|venue)
  - (remind me of|let me have|i wonder about|mind sharing) (the|its) {label}
  - "{patter} (the|its|their) {label}"
  - "--"
  - (jot down|read me|i'm curious about|kindly pass on) (the|its) {label}
  - "--"
  - (let me know|i forgot to ask for|please provide|could you look up) (the|its) {label}
request.one:
  - (what|which) {label} (is it|is that|is it in|does it have|does it {verb}|do they {verb}|do they have|is this|are they in|)
  - what (kind of|type of|sort of) {label} (is it|does it {verb}|do they {verb}|)
  - what (does it|do they) {verb}
  - (in what|what|which|and what|) {label}
  - (what|which) {label} (is|are|do you have) (available|there|)
request.number:
  - how (many|much) {label} (does it have|has it got|is it|are there|)
request.yes:
  - (does it|do they|does that one) {be}
  - (is there|do they have|does it have|has it got) (a|any||) {label} (there|)
  - is {label} (available|included|allowed|ok)
  - what about {label} ?
  - i wonder whether it {is}
  - (can you tell me|do you know|i'd like to know|please check|tell me) (if|whether) it {is}
  - (i was wondering|let me know|can you find out|could you say|any clue|i'm not sure|i need to know) (if|whether) (it|that one|this {noun}) {is}
  - "{patter} (does it {be}|whether it {is}) ({patter}|)"
  - "--"
  - (i'm curious , does it {be}|do you happen to know if it {is})
  - "--"
  - (quick question , does it {be}|could you find out whether it {is})
request.price:
  - how much (is it|does it cost|is that|do they charge)
  - what does it cost
  - how (expensive|pricey) is it
request.address:
  - where (is it|is it located|can i find it|exactly is it|are they)
  - (tell me|do you know|i'd like to know|) where (it is|they are|it's located|to find it)
request.phone:
  - how (can|do) i (call|contact|reach|ring) them
request.name:
  - (what is it called|what's it called)
check:
  - (is it|is that|is this|is this one|is that one|are they|is that {noun}) (a|in the|||) {value} ({label}||) (?|)
  - (is it|is that|is this) {being} (?|)
  - (does it|do they|does that one|does this {noun}) {be} (?|)
  - is (the|its|their) {label} {value}
  - (do you know|can you check|tell me|i wonder|let me know) (if|whether) it {is}
  - "{patter} (is it {value}|does it {be})"
  - (and that one is {value} , is it|can you confirm that it {is})
  - "--"
  - (just checking , is it {value}|does it really {be})
  - "--"
  - (to be clear , is it {value}|does it actually {be})
reqalts:
  - (is there|do you have|have you got|got|how about|what about|can you suggest|||) (anything|something) else (please|?||)
  - (show me|give me|i want|i'd like|can i have|is there|do you have|how about|find|try||) (another|a different|some other) (one|{noun}|option|)
  - (no thanks ,|no ,|maybe|i'd prefer|||) (something|somewhere|anything) (different|else) (please||)
  - (are there|do you have|) any (other|more) (ones|options|{noun}s|suggestions|choices|)
  - (what else|what else is there|what else do you have|any others|any alternatives|next|next one|other options|more options|anywhere else)
  - (not that one|i don't like that one|i don't like it|i've been there|not this one) (anything else|what else|)
  - (i would rather see another|surely there is something else|let me hear a different one)
  - "{patter} (another|something else|anything else|a different one|other options) ({patter}|)"
  - "--"
  - (kindly suggest another|there must be something else|i'm curious about other options)
  - "--"
  - (please offer me another|let's look at something else|i'd be glad of other options)
affirm:
  - (yes|yes|yeah|yep|yea|sure|right|correct|exactly|ok yes) (please|that's right|it is|i do|||)
  - (that's right|that is correct|please do|go ahead|do that|ok do it)
  - (oh yes indeed|yes quite so)
  - "--"
  - (yes , very much so|yes spot on)
  - "--"
  - (yes , you've got it|yes that's the idea)
negate:
  - (no|no|no|nope|nah|wrong|no no)
  - (no thanks|that's wrong|that's not right|no that's not it)
  - oh no
  - "--"
  - no , afraid not
  - "--"
  - no , not quite
bye:
  - (ok|okay|great|perfect||||) (bye|goodbye|good bye|bye bye|see you)
  - (no|ok||) (that's all|that is all|that's everything|that will be all|i'm done|that's all i need|nothing else) (bye||)
  - (bye|goodbye|quit|exit)
  - (much obliged , goodbye|lovely , bye for now)
  - "--"
  - (splendid , goodbye|that's me sorted , bye)
  - "--"
  - (brilliant , goodbye|i'm all set now , bye)
thankyou:
  - (ok|great|perfect|||) (thanks|thank you|thanks a lot|cheers|thank you so much|thank you very much|many thanks)
  - (that's great|that's perfect|that sounds good|lovely|that is helpful) (thanks|thank you)
ack:
  - (ok|okay|i see|alright|got it|cool|nice|great|sounds good|good)
hello:
  - (hi|hello|hey|hi there|good morning|good evening|hello there)
vague:
  - (i'm looking for|i need|i want|can you find me|help me find|can you recommend) a {noun}
  - (can you help me|i need some help|help|what can you do)
repeat:
  - (can you repeat that|say that again|repeat|repeat that please|pardon|come again|sorry what was that|what did you say|again please)
  - (i don't understand|what do you mean|i didn't get that|i don't know what that means)
restart:
  - (ok|let's|can we|please|i want to|i'd like to|||) (start over|start again|restart|begin again|start from scratch|reset|start a new search) (please|)
  - (forget everything|clear everything|new search|scrap all that)
filler:
  - (uh|um|er|hmm|well|so|oh|okay|ok|and|sorry|actually|ah|alright|now)
# Words that say nothing either way. {patter} is a few of them in any order, {spare} the label of another slot,
# {stray} the last word of some row's name, and {unknown} a made-up word.
patter:
  - (i|we|you|it|my|our|me|us|they|that|this|there|the|a|to|of|for|at|on|with|and|so|well|also|really|very|just|still)
  - (am|is|are|was|be|have|had|will|would|could|can|might|should|do|like|want|need|think|thought|hope|guess|know|ask)
  - (eat|go|get|see|try|find|take|look|stay|buy|use|visit|meet|make|work|sounds|seems|heard|said|help|recommend|suggest)
  - (good|nice|great|fine|new|last|first|right|sure|maybe|possible|available|particular|special|interested|lovely|such)
  - (today|tonight|tomorrow|now|here|around|near|time|day|week|friend|family|wife|husband|people|place|venue|town|city|way)
  - (best|most|least|top|long|big|out|up|down|in|by|more|much|too|then|only|even|ever|quite|real|true|mind|matter|idea)
  - (if|as|about|from|some|one|all|kind|type|part|side|thing|list|options|information|choice|because|since|while|please)
chat.timed:
  - (what's the weather like|will it rain|is it going to snow|who is playing|what is on television|is the bank open) {when}
  - (who won|did you watch|did you see|when is) the (game|match|election|race|film|{unknown}) {when}
  - (my sister|our neighbour|the cat|my boss|i|we) (was ill|had a party|saw a fox|lost a {unknown}|has an exam|was {unknown}) {when}
  - (how was your|did you have a nice|it has been a long|what a lovely|i had a terrible|have a nice) (morning|evening|afternoon)
  - (it is|it's|it was|i'm|i feel) (so|very|really|) (cold|sunny|tired|sleepy|{unknown}) {when}
  - (remind me to|i must|i forgot to) (call my mother|water the plants|{unknown} the {unknown}) {when}
when:
  - on (monday|tuesday|wednesday|thursday|friday|saturday|sunday)
  - (monday|tuesday|wednesday|thursday|friday|saturday|sunday)
  - (in the morning|in the afternoon|in the evening|at night)
chat:
  - "{patter}"
  - "{patter} {patter}"
  - "{patter} {patter}"
  - (i want|i'm looking for|do you have|how about|) {unknown} {spare}
  - (how are you|who are you|what is your name|are you a robot|are you human|who made you|how old are you|where do you live)
  - (what's the weather like|will it rain|is it going to snow|what time is it|what day is it) (today|tomorrow|there|)
  - (tell me|do you know|i want|give me|can you write) a (joke|story|poem|song|secret|riddle)
  - (i|my dog|my sister|the cat|our neighbour|my boss) (like|likes|hate|hates|lost|found|wants|is looking for) (football|music|my keys|turtles|the news|a nap|chess)
  - (what is|what's|explain|who invented) (the meaning of life|two plus two|the capital of peru|quantum physics|the internet|love)
  - (who won|did you watch|when is) the (game|match|election|race|film) (last night|yesterday|)
  - (i'm|i am|we're|i feel|it's|that's) (so|very|really|not|||) ({unknown}|{unknown}|hungry|lost|new here|confused|late|busy|cold)
  - (i|we|you) (don't|do not|can't|never|have no) (like|follow|see|get|remember|believe|{unknown}) ({unknown}|{patter}|)
  - (any|anything|is there any|do you have any|have you got any) (news|luck|plans|ideas|thoughts|hobbies|jokes|friends|{unknown}) ({patter}|)
  - (is|was|can|does) (anyone|anything) ({unknown}|there|listening|know|wrong) ({patter}|)
  - (i have|i've got|there's) no (idea|clue|time|luck|signal|{unknown}) ({patter}|)
  - (does it have|is there|has it got|with|i'd like) a {stray}
  - (any|is there any|are you|you|is it|i'm on|i'm at|i'm in) (the|||) {unknown} ({patter}||)
  - "{patter} {unknown} {patter}"
  - (i|we|you|my {unknown}) (have|had|got|just|do not|don't|am|are|like|really) ({unknown}|a {unknown}) ({patter}|)
  - (i'm|i am|we are|it's|that's|you are|i have|we have|i do not|it is not|no) ({patter}|{unknown}|{unknown} {patter})
  - (hang on|one moment|wait a second|let me think|just a minute|sorry i was talking to someone|this is a test|testing|never mind me)
  - (lol|haha|hmm|uh|um|wow|oops|blah blah|whatever you say|you are funny|that's interesting|it is a lovely day|i am tired|i am bored)
  - (book me a flight to the moon|play some music|turn off the lights|set an alarm|call my mother|open the door|order me a taxi)
  - (the quick brown fox jumps over the lazy dog|i can't find my glasses|nothing is what it seems|it is not my day|there is no place like home)
