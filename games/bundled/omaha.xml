<PokerGame name="Pot-limit Omaha">
  <Description>
    Four cards each, of which exactly two play with three from the board.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <Betting limit="pot"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="4"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="high" holecards="2" boardcards="3"/>
  </Showdown>
</PokerGame>
